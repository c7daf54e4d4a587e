package dev.firn.spring.json;

import static java.util.Objects.requireNonNull;

import dev.firn.IdGenerationException;
import dev.firn.spring.json.Holders.Slot;
import dev.firn.spring.text.IdFormats;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.Ordered;
import org.springframework.http.codec.CodecConfigurer;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Makes the form of a public ID depend on where it goes, and not on the mapper that the application happened to pass.
 *
 * <ol>
 *   <li>A store or a message converter that was lent the context's mapper gets a copy for its {@link Audience}.
 *   <li>A converter of the web server gets the context's module, or a client could ask for raw IDs as YAML.
 *   <li>So does an HTTP client, a view or a handler of STOMP that is a bean.
 * </ol>
 */
final class MapperFitting implements BeanPostProcessor, Ordered, SmartInitializingSingleton {
    static final List<String> MODULITH = List.of(
            "org.springframework.modulith.events.jackson.JacksonEventSerializer",
            "org.springframework.modulith.events.jackson2.Jackson2EventSerializer");

    private final Holders storage = Holders.ofStorage();
    private final Holders messages = Holders.ofMessages();
    private final Holders server = Holders.ofTheServer();
    private final Holders clients = Holders.ofClientsAndViews();
    private final boolean hasWeb = ClassUtils.isPresent(
            "org.springframework.http.codec.CodecConfigurer", getClass().getClassLoader());
    private final Mappers mappers;
    private final Supplier<IdFormats> formats;
    private final Queue<Runnable> atTheEnd = new ConcurrentLinkedQueue<>();
    private volatile boolean started;

    MapperFitting(Mappers mappers, Supplier<IdFormats> formats) {
        this.mappers = mappers;
        this.formats = SingletonSupplier.of(formats);
    }

    /** Before another post-processor puts a proxy around a bean. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    /** A persistence unit takes its mapper as it is initialised. Any other bean may still be setting its mapper up. */
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof FactoryBean<?> && storage.include(bean)) {
            copyAllIn(storage, bean, Audience.STORAGE);
        }
        return bean;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (MODULITH.contains(bean.getClass().getName())) {
            return withStorageMapper(bean);
        }
        if (server.include(bean)) {
            server.slotsIn(bean).forEach(slot -> replace(slot, mappers::forTheServer));
        } else if (hasWeb && bean instanceof CodecConfigurer codecs) {
            server.slotsIn(List.of(codecs.getReaders(), codecs.getWriters()))
                    .forEach(slot -> replace(slot, mappers::forTheServer));
        } else if (clients.include(bean)) {
            copyAllIn(clients, bean, Audience.WEB);
        } else if (messages.include(bean)) {
            copyAllIn(messages, bean, Audience.MESSAGES);
        } else if (storage.include(bean) && !(bean instanceof FactoryBean<?>)) {
            copyAllIn(storage, bean, Audience.STORAGE);
        }
        return bean;
    }

    @Override
    public void afterSingletonsInstantiated() {
        started = true;
        atTheEnd.forEach(Runnable::run);
        atTheEnd.clear();
    }

    /**
     * An application with no key has no public text, and is left alone. In one that has, even a mapper without the context's
     * module is copied, because the web server may yet give the module to one that it shares.
     */
    private void copyAllIn(Holders holders, Object bean, Audience audience) {
        if (!formats.get().hasKey()) {
            return;
        }
        for (Slot slot : holders.slotsIn(bean)) {
            if (mappers.isFittable(slot.value())
                    && !(audience == Audience.WEB && mappers.isTheContexts(slot.value()))) {
                copy(slot, audience);
                copyAgainAtTheEnd(slot, audience);
            }
        }
    }

    /** Another bean may yet configure the context's mapper. After the start, nothing would empty the queue. */
    private void copyAgainAtTheEnd(Slot slot, Audience audience) {
        if (started) {
            return;
        }
        Object copy = slot.current();
        atTheEnd.add(() -> {
            if (mappers.isTheContexts(slot.value()) && slot.current() == copy) {
                copy(slot, audience);
            }
        });
    }

    private void copy(Slot slot, Audience audience) {
        if (!replace(slot, mapper -> mappers.copyFor(audience, mapper))
                && audience == Audience.STORAGE
                && mappers.isTheContexts(slot.value())) {
            throw new IdGenerationException(
                    slot.owner().getClass().getName()
                            + " has the context's Jackson mapper, and would store public IDs as text that is lost with its key.",
                    "Give it a mapper of its own, or a copy that has the attribute firn.ids=stored.",
                    null);
        }
    }

    /** Returns false if the field is a record's or a lambda's, or if the mapper's class cannot be copied. */
    private static boolean replace(Slot slot, UnaryOperator<Object> change) {
        try {
            Object changed = change.apply(slot.value());
            if (changed != slot.value()) {
                slot.field().set(slot.owner(), changed);
            }
            return true;
        } catch (IllegalAccessException | IllegalStateException | UnsupportedOperationException e) {
            return false;
        }
    }

    /** Spring Modulith asks for the context's mapper only when it needs it. */
    private Object withStorageMapper(Object serializer) {
        Supplier<?> lent = (Supplier<?>) requireNonNull(new DirectFieldAccessor(serializer).getPropertyValue("mapper"));
        return BeanUtils.instantiateClass(
                BeanUtils.getResolvableConstructor(serializer.getClass()),
                SingletonSupplier.of(() -> mappers.copyFor(Audience.STORAGE, lent.get())));
    }
}
