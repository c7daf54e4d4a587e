package dev.firn.spring.messaging;

import dev.firn.spring.numbers.LargeNumbers;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.MessageHeaders;
import org.springframework.messaging.support.ChannelInterceptor;
import org.springframework.messaging.support.MessageBuilder;

/** Applies {@link LargeNumbers} to the JSON that a STOMP server sends to its clients. Spring counts a frame's length later. */
final class QuotingInterceptor implements ChannelInterceptor {
    @Override
    public Message<?> preSend(Message<?> message, MessageChannel channel) {
        MessageHeaders headers = message.getHeaders();
        return message.getPayload() instanceof byte[] body
                        && LargeNumbers.applyTo(String.valueOf(headers.get(MessageHeaders.CONTENT_TYPE)))
                ? MessageBuilder.createMessage(LargeNumbers.whole(body), headers)
                : message;
    }
}
