package dev.firn.apps.shop;

import org.springframework.data.jpa.repository.JpaRepository;

public interface Legacies extends JpaRepository<Legacy, Long> {}
