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
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.http.codec.CodecConfigurer;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Makes the form of a public ID depend on where it goes, and not on the mapper that the application happened to pass.
 *
 * <ol>
 *   <li>A store or a message converter that was lent the context's mapper gets a copy for its {@link Audience}.
 *   <li>A converter of the web server gets the context's module, or a client could ask for raw IDs as YAML.
 *   <li>So does an HTTP client or a view that is a bean.
 * </ol>
 */
final class MapperFitting implements BeanPostProcessor, SmartInitializingSingleton {
    private static final List<String> MODULITH = List.of(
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
    private final Queue<Runnable> copies = new ConcurrentLinkedQueue<>();

    MapperFitting(Mappers mappers, Supplier<IdFormats> formats) {
        this.mappers = mappers;
        this.formats = SingletonSupplier.of(formats);
    }

    /** Before, because a persistence unit takes its mapper as it is initialised. */
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (MODULITH.contains(bean.getClass().getName())) {
            return withStorageMapper(bean);
        }
        if (storage.include(bean)) {
            storage.slotsIn(bean).forEach(slot -> copy(slot, Audience.STORAGE));
        } else if (messages.include(bean)) {
            messages.slotsIn(bean).forEach(slot -> copy(slot, Audience.MESSAGES));
        }
        return bean;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (server.include(bean)) {
            server.slotsIn(bean).forEach(slot -> replace(slot, mappers::forTheServer));
        } else if (hasWeb && bean instanceof CodecConfigurer codecs) {
            server.slotsIn(List.of(codecs.getReaders(), codecs.getWriters()))
                    .forEach(slot -> replace(slot, mappers::forTheServer));
        } else if (clients.include(bean)) {
            clients.slotsIn(bean).stream()
                    .filter(slot -> !mappers.isTheContexts(slot.value()))
                    .forEach(slot -> copy(slot, Audience.WEB));
        }
        return bean;
    }

    /** Another bean may have configured the context's mapper since it was copied. */
    @Override
    public void afterSingletonsInstantiated() {
        copies.forEach(Runnable::run);
        copies.clear();
    }

    /** With a key, any mapper is copied: the web server may yet give its module to one that it shares. */
    private void copy(Slot slot, Audience audience) {
        Runnable copy = () -> replace(slot, mapper -> mappers.copyFor(audience, mapper));
        if (mappers.isTheContexts(slot.value())) {
            copies.add(copy);
            copy.run();
        } else if (formats.get().hasKey()) {
            copy.run();
        }
    }

    private void replace(Slot slot, UnaryOperator<Object> change) {
        try {
            Object changed = change.apply(slot.value());
            if (changed != slot.value()) {
                slot.field().set(slot.owner(), changed);
            }
        } catch (IllegalAccessException | IllegalStateException | UnsupportedOperationException e) {
            // The field is a record's or a lambda's, or the mapper's class cannot be copied. One without the module
            // writes digits.
            if (formats.get().hasKey() && mappers.isTheContexts(slot.value())) {
                throw new IdGenerationException(
                        slot.owner().getClass().getName()
                                + " has the context's Jackson mapper, and would store public IDs as text that is lost with its key.",
                        "Give it a mapper of its own, or a copy that has the attribute firn.ids=stored.",
                        e);
            }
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
