package dev.firn.examples.orders;

import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Size;

record Line(
        @NotBlank @Size(max = 64) @jakarta.validation.constraints.Pattern(regexp = "\\P{Cntrl}*")
        String sku,

        @Min(1) int quantity) {}
