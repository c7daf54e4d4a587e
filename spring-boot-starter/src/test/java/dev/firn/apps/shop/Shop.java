package dev.firn.apps.shop;

import org.springframework.boot.autoconfigure.SpringBootApplication;

/** An application with nothing of Firn in it but the annotation on its entity. */
@SpringBootApplication
public class Shop {}
