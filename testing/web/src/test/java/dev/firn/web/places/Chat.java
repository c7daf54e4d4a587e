package dev.firn.web.places;

import dev.firn.spring.PublicId;
import dev.firn.web.places.Kind.CrateId;
import dev.firn.web.places.Kind.Hidden;
import dev.firn.web.places.Kind.Marked;
import dev.firn.web.places.Kind.OrderId;
import dev.firn.web.places.Kind.Plain;
import dev.firn.web.places.Kind.Typed;
import java.util.List;
import org.springframework.messaging.handler.annotation.DestinationVariable;
import org.springframework.messaging.handler.annotation.MessageMapping;
import org.springframework.messaging.simp.annotation.SendToUser;
import org.springframework.messaging.simp.config.MessageBrokerRegistry;
import org.springframework.stereotype.Controller;
import org.springframework.web.socket.config.annotation.EnableWebSocketMessageBroker;
import org.springframework.web.socket.config.annotation.StompEndpointRegistry;
import org.springframework.web.socket.config.annotation.WebSocketMessageBrokerConfigurer;

@Controller
@EnableWebSocketMessageBroker
class Chat implements WebSocketMessageBrokerConfigurer {
    @Override
    public void registerStompEndpoints(StompEndpointRegistry registry) {
        registry.addEndpoint("/chat").setAllowedOrigins("*");
        registry.setPreserveReceiveOrder(true);
    }

    @Override
    public void configureMessageBroker(MessageBrokerRegistry registry) {
        registry.setApplicationDestinationPrefixes("/app").enableSimpleBroker("/replies");
    }

    @MessageMapping("/plain/{id}")
    @SendToUser("/replies")
    List<Plain> plain(@DestinationVariable Long id, Plain body) {
        return List.of(new Plain(id), body);
    }

    @MessageMapping("/typed/{id}")
    @SendToUser("/replies")
    List<Typed> typed(@DestinationVariable CrateId id, Typed body) {
        return List.of(new Typed(id), body);
    }

    @MessageMapping("/marked/{id}")
    @SendToUser("/replies")
    List<Marked> marked(@DestinationVariable @PublicId(value = "order", prefix = "ord") Long id, Marked body) {
        return List.of(new Marked(id), body);
    }

    @MessageMapping("/hidden/{id}")
    @SendToUser("/replies")
    List<Hidden> hidden(@DestinationVariable OrderId id, Hidden body) {
        return List.of(new Hidden(id), body);
    }

    @org.springframework.messaging.handler.annotation.MessageExceptionHandler
    @SendToUser("/replies")
    String fail(Exception e) {
        return "failed: " + e.getClass().getSimpleName();
    }
}
