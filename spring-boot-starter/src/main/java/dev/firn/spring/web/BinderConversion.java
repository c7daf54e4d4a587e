package dev.firn.spring.web;

import dev.firn.TypedId;
import dev.firn.spring.PublicId;
import dev.firn.spring.text.IdFormat;
import dev.firn.spring.text.IdFormats;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.ConversionFailedException;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.validation.DataBinder;

/**
 * The conversion of one binder, which keeps a raw number from passing for a public ID.
 *
 * <p>When a converter fails, Spring tries its plain number editor, so {@code /orders/123} would reach order 123. It does not when
 * the failure is of another type. It answers bad text, an {@link IllegalArgumentException}, with 400, and the rest with 500.
 */
final class BinderConversion implements ConversionService {
    private final EntityConverter entities;
    private final IdFormats formats;
    private final ConversionService service;
    private final ConversionService publicIds;
    private final DataBinder binder;
    /** Of the constructor parameter that is being bound. Spring converts {@code ids[0]} without saying what for. */
    private @Nullable PublicId constructing;

    /** The application's converters have no say in {@code publicIds}. */
    BinderConversion(EntityConverter entities, ConversionService publicIds, DataBinder binder) {
        this.entities = entities;
        this.formats = entities.formats();
        this.service = entities.service();
        this.publicIds = publicIds;
        this.binder = binder;
    }

    void install() {
        DataBinder.NameResolver names = binder.getNameResolver();
        binder.setNameResolver(parameter -> {
            constructing =
                    BindingTarget.of(new TypeDescriptor(parameter), formats).publicId();
            return names == null ? null : names.resolveName(parameter);
        });
        binder.setConversionService(this);
    }

    @Override
    public boolean canConvert(@Nullable Class<?> source, Class<?> target) {
        return service.canConvert(source, target);
    }

    @Override
    public boolean canConvert(@Nullable TypeDescriptor source, TypeDescriptor target) {
        return service.canConvert(source, target);
    }

    @Override
    public <T> @Nullable T convert(@Nullable Object value, Class<T> target) {
        return service.convert(value, target);
    }

    @Override
    public @Nullable Object convert(@Nullable Object value, @Nullable TypeDescriptor source, TypeDescriptor target) {
        if (source == null) {
            return service.convert(value, null, target);
        }
        BindingTarget from = BindingTarget.of(source, formats);
        BindingTarget to = BindingTarget.of(target, formats);
        if (to.owner() == null && to.publicId() == null && binder.getTarget() == null) {
            to = to.with(constructing);
        }
        if (to.owner() != null) {
            checkProperty(to, to.owner());
        }
        IdFormat format = formatOf(to);
        if (format != null && to.bare() && (value instanceof String || value instanceof String[])) {
            return ((TypedId) format.read(value instanceof String[] texts ? String.join(",", texts) : (String) value))
                    .value();
        }
        if (!isPublic(from) && !isPublic(to)) {
            return service.convert(value, source, target);
        }
        try {
            return publicIds.convert(value, from.annotatedDescriptor(), to.annotatedDescriptor());
        } catch (ConversionFailedException e) {
            throw e.getMostSpecificCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private void checkProperty(BindingTarget property, Class<?> owner) {
        if (IdFormats.isTyped(owner)) {
            throw new IllegalArgumentException("An ID is passed as one text, and has no parts.");
        }
        for (IdFormat format : Arrays.asList(formats.of(owner), formatOf(property))) {
            if (format instanceof IdFormat.Refused refused) {
                throw refused.error();
            }
        }
        if (property.publicId() == null) {
            formats.checkUnannotated(owner, property.name(), property.held());
        }
    }

    private @Nullable IdFormat formatOf(BindingTarget target) {
        PublicId publicId = target.publicId();
        return formats.ofDeclared(target.held(), publicId, target.descriptor().getSource());
    }

    private boolean isPublic(BindingTarget target) {
        IdFormat format = formatOf(target);
        return format == null ? entities.hasPublicKey(target.held()) : format.isPublic();
    }
}
