package dev.firn.apps.shop;

import jakarta.persistence.Entity;
import org.springframework.data.jpa.domain.AbstractPersistable;

@Entity
public class Legacy extends AbstractPersistable<Long> {}
