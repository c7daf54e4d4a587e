package dev.firn.spring.queries;

import static java.util.Objects.requireNonNull;

import dev.firn.TypedId;
import dev.firn.internal.TypedIdFactory;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import org.springframework.core.convert.converter.Converter;
import org.springframework.core.convert.converter.ConverterFactory;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.core.convert.support.GenericConversionService;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Converts a number from the database to any typed ID. There is none from text, which may come from a client. */
public final class NumberConverter implements ConverterFactory<Number, TypedId> {
    static final String PROJECTIONS = "org.springframework.data.projection.ProxyProjectionFactory";

    private final ClassValue<TypedIdFactory<?>> factories = new ClassValue<>() {
        @Override
        protected TypedIdFactory<?> computeValue(Class<?> type) {
            return TypedIdFactory.of(type.asSubclass(TypedId.class));
        }
    };

    /** Adds it to the static conversion services of Spring's row mappers and of Spring Data's projections, once for the JVM. */
    static void share() {
        addTo((GenericConversionService) DefaultConversionService.getSharedInstance());
        ClassLoader loader = NumberConverter.class.getClassLoader();
        if (ClassUtils.isPresent(PROJECTIONS, loader)) {
            Field service =
                    ReflectionUtils.findField(ClassUtils.resolveClassName(PROJECTIONS, loader), "CONVERSION_SERVICE");
            if (service != null && service.trySetAccessible()) {
                addTo((GenericConversionService) requireNonNull(ReflectionUtils.getField(service, null)));
            }
        }
    }

    private static void addTo(GenericConversionService service) {
        if (!service.canConvert(TypedId.class, Long.class)) {
            service.addConverterFactory(new NumberConverter());
            service.addConverter(TypedId.class, Long.class, TypedId::value);
        }
    }

    @Override
    public <T extends TypedId> Converter<Number, T> getConverter(Class<T> type) {
        TypedIdFactory<?> factory = factories.get(type);
        return number -> type.cast(factory.apply(
                number instanceof Long exact ? exact : new BigDecimal(number.toString()).longValueExact()));
    }
}
