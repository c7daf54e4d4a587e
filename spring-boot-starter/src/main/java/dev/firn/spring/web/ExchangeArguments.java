package dev.firn.spring.web;

import dev.firn.spring.text.IdFormat;
import dev.firn.spring.text.IdFormats;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.target.EmptyTargetSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.MethodParameter;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.util.ObjectUtils;
import org.springframework.web.bind.annotation.CookieValue;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.service.annotation.HttpExchange;

/**
 * Turns the IDs among the arguments of an {@code @HttpExchange} client into text, which Spring then sends as it is. The client's
 * own conversion service is out of reach once it has been built.
 */
record ExchangeArguments(ObjectProvider<IdFormats> formats) implements BeanPostProcessor, Ordered, MethodInterceptor {
    /** A client is a proxy with nothing behind it, unlike a controller that implements the same interface. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof Advised proxy
                && proxy.getTargetSource() instanceof EmptyTargetSource
                && Stream.of(proxy.getProxiedInterfaces())
                        .flatMap(type -> Stream.of(type.getMethods()))
                        .anyMatch(ExchangeArguments::isExchange)) {
            proxy.addAdvice(0, this);
        }
        return bean;
    }

    /** Before another proxy is put around the client. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    private static boolean isExchange(Method method) {
        return !method.isDefault() && AnnotatedElementUtils.hasAnnotation(method, HttpExchange.class);
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Object[] arguments = call.getArguments();
        for (int i = 0; i < arguments.length && isExchange(call.getMethod()); i++) {
            MethodParameter parameter = new MethodParameter(call.getMethod(), i);
            if (Stream.of(PathVariable.class, RequestParam.class, RequestHeader.class, CookieValue.class)
                    .anyMatch(parameter::hasParameterAnnotation)) {
                IdFormats known = formats.getObject();
                arguments[i] = textOf(arguments[i], BindingTarget.of(new TypeDescriptor(parameter), known), known);
            }
        }
        return call.proceed();
    }

    private static @Nullable Object textOf(@Nullable Object value, BindingTarget target, IdFormats formats) {
        if (value == null) {
            return null;
        }
        if (value instanceof Map<?, ?> named) {
            Map<Object, @Nullable Object> texts = new LinkedHashMap<>();
            named.forEach((name, each) -> texts.put(name, textOf(each, target, formats)));
            return texts;
        }
        if (value instanceof Optional<?> optional) {
            return optional.map(each -> textOf(each, target, formats));
        }
        if (value instanceof Collection<?> || value.getClass().isArray()) {
            Object[] elements = value instanceof Collection<?> all ? all.toArray() : ObjectUtils.toObjectArray(value);
            boolean hasIds =
                    Stream.of(elements).anyMatch(each -> each != null && formatOf(each, target, formats) != null);
            return hasIds
                    ? Stream.of(elements)
                            .map(each -> textOf(each, target, formats))
                            .toList()
                    : value;
        }
        IdFormat format = formatOf(value, target, formats);
        return format == null ? value : format.write(value);
    }

    private static @Nullable IdFormat formatOf(Object value, BindingTarget target, IdFormats formats) {
        Class<?> type = target.bare() ? target.held() : value.getClass();
        return formats.ofDeclared(type, target.publicId(), target.descriptor().getSource());
    }
}
