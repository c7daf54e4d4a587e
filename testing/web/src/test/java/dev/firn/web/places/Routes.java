package dev.firn.web.places;

import dev.firn.spring.PublicId;
import dev.firn.web.places.Kind.CrateId;
import dev.firn.web.places.Kind.Hidden;
import dev.firn.web.places.Kind.Marked;
import dev.firn.web.places.Kind.OrderId;
import dev.firn.web.places.Kind.Plain;
import dev.firn.web.places.Kind.Typed;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

@RestController
class Routes {
    @GetMapping("/path/plain/{id}")
    Plain plain(@PathVariable Long id) {
        return new Plain(id);
    }

    @PostMapping("/body/plain")
    Plain plain(@RequestBody Plain body) {
        return body;
    }

    @GetMapping("/path/typed/{id}")
    Typed typed(@PathVariable CrateId id) {
        return new Typed(id);
    }

    @PostMapping("/body/typed")
    Typed typed(@RequestBody Typed body) {
        return body;
    }

    @GetMapping("/path/marked/{id}")
    Marked marked(@PathVariable @PublicId(value = "order", prefix = "ord") Long id) {
        return new Marked(id);
    }

    @PostMapping("/body/marked")
    Marked marked(@RequestBody Marked body) {
        return body;
    }

    @GetMapping("/path/hidden/{id}")
    Hidden hidden(@PathVariable OrderId id) {
        return new Hidden(id);
    }

    @PostMapping("/body/hidden")
    Hidden hidden(@RequestBody Hidden body) {
        return body;
    }

    @GetMapping("/events/{kind}")
    SseEmitter events(@PathVariable Kind kind) throws IOException {
        SseEmitter events = new SseEmitter();
        events.send(kind.carrier);
        events.complete();
        return events;
    }

    @GetMapping("/problem/{kind}")
    ProblemDetail problem(@PathVariable Kind kind) {
        ProblemDetail problem = ProblemDetail.forStatus(HttpStatus.CONFLICT);
        problem.setProperty("others", List.of(kind.carrier));
        return problem;
    }

    @GetMapping("/page/{template}/{kind}")
    ModelAndView page(@PathVariable String template, @PathVariable Kind kind) {
        return new ModelAndView(template, "thing", kind.carrier);
    }

    /** Shows what a client has sent. */
    @RequestMapping("/echo/**")
    String echo(HttpServletRequest request) throws IOException {
        return String.join(
                " ",
                request.getRequestURI().substring("/echo/".length()),
                request.getQueryString(),
                request.getHeader("Thing"),
                new String(request.getInputStream().readAllBytes(), StandardCharsets.UTF_8));
    }
}
