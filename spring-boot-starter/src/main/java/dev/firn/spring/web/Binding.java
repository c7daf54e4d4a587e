package dev.firn.spring.web;

import dev.firn.spring.PublicId;
import dev.firn.spring.text.IdConverter;
import dev.firn.spring.text.IdFormats;
import dev.firn.spring.text.ReachableClasses;
import java.beans.PropertyDescriptor;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.PropertyEditorRegistrar;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.Property;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.converter.ConverterRegistry;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.validation.DataBinder;
import org.springframework.web.bind.support.ConfigurableWebBindingInitializer;
import org.springframework.web.bind.support.WebBindingInitializer;
import org.springframework.web.method.HandlerMethod;

/** Puts the conversion of IDs into the binders of Spring MVC or WebFlux. It applies to IDs alone, and passes all else on. */
final class Binding {
    private final IdFormats formats;
    private final Map<ResolvableType, Optional<Class<?>>> withPublicId = new ConcurrentHashMap<>();
    private final Map<ResolvableType, String[]> unannotatedElements = new ConcurrentHashMap<>();

    Binding(IdFormats formats) {
        this.formats = formats;
    }

    void check(Collection<HandlerMethod> handlers) {
        handlers.forEach(new HandlerCheck(formats)::check);
    }

    void configure(@Nullable WebBindingInitializer initializer) {
        if (!(initializer instanceof ConfigurableWebBindingInitializer binders)
                || !(binders.getConversionService() instanceof ConverterRegistry registry)) {
            return;
        }
        registry.addConverter(new IdConverter(formats));
        if (!formats.hasKey()) {
            prepend(binders, binder -> refusePublicIdsIn(targetOf((DataBinder) binder)));
        }
        // The converter is enough for typed IDs, unless Kotlin has compiled them to bare numbers.
        if (formats.hasKey() || KotlinDetector.isKotlinReflectPresent()) {
            wrapConversion(binders, (ConversionService) registry);
        }
    }

    /** With no key, the converter fails on a public ID, and Spring would then bind it as a plain number. */
    private void refusePublicIdsIn(ResolvableType form) {
        withPublicId
                .computeIfAbsent(
                        form, it -> new ReachableClasses(formats).add(it).anyWithPublicId())
                .ifPresent(type -> {
                    throw IdFormats.noKey("in " + type.getName());
                });
    }

    private void wrapConversion(ConfigurableWebBindingInitializer binders, ConversionService service) {
        EntityConverter entities = new EntityConverter(formats, service);
        DefaultConversionService publicIds = new DefaultConversionService();
        publicIds.addConverter(entities);
        publicIds.addConverter(new IdConverter(formats));
        // A binder takes only one conversion service.
        binders.setConversionService(null);
        prepend(binders, editors -> {
            DataBinder binder = (DataBinder) editors;
            new BinderConversion(entities, publicIds, binder).install();
            String[] unsafe = unannotatedElements.computeIfAbsent(targetOf(binder), this::unannotatedElementsOf);
            if (unsafe.length > 0) {
                binder.setDisallowedFields(unsafe);
            }
        });
    }

    /** When Spring sets one element of a property, it shows the annotations of the field and accessors, and not the class. */
    private String[] unannotatedElementsOf(ResolvableType form) {
        return new ReachableClasses(formats)
                .add(form).all().stream()
                        .flatMap(type -> formats.annotationsOf(type).byName().keySet().stream()
                                .filter(name -> lacksAnnotation(type, name)))
                        .flatMap(name -> Stream.of(name + "[*", "*." + name + "[*"))
                        .toArray(String[]::new);
    }

    private static boolean lacksAnnotation(Class<?> type, String name) {
        PropertyDescriptor bean = BeanUtils.getPropertyDescriptor(type, name);
        return bean != null
                && bean.getReadMethod() != null
                && !new TypeDescriptor(new Property(type, bean.getReadMethod(), bean.getWriteMethod(), name))
                        .hasAnnotation(PublicId.class);
    }

    private static ResolvableType targetOf(DataBinder binder) {
        ResolvableType declared = binder.getTargetType();
        return declared == null ? ResolvableType.forInstance(binder.getTarget()) : declared;
    }

    private static void prepend(ConfigurableWebBindingInitializer binders, PropertyEditorRegistrar step) {
        binders.setPropertyEditorRegistrars(Stream.concat(
                        Stream.of(step),
                        Stream.ofNullable(binders.getPropertyEditorRegistrars()).flatMap(Stream::of))
                .toArray(PropertyEditorRegistrar[]::new));
    }
}
