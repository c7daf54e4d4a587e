package dev.firn.examples.orders;

import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.util.List;

record NewOrder(
        @NotBlank @Size(max = 200) @jakarta.validation.constraints.Pattern(regexp = "\\P{Cntrl}*")
        String customer,

        @NotEmpty @Size(max = 100) List<@NotNull @Valid Line> items) {}
