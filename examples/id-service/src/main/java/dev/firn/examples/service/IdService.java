package dev.firn.examples.service;

import dev.firn.examples.database.EmbeddedDatabase;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Import;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@SpringBootApplication
@Import(EmbeddedDatabase.class)
@RestController
public class IdService {
    public static void main(String[] arguments) {
        SpringApplication.run(IdService.class, arguments);
    }

    /** Does nothing, which makes it the yardstick for the other routes. */
    @GetMapping("/ping")
    void ping(HttpServletResponse response) {
        response.setContentLength(0);
    }
}
