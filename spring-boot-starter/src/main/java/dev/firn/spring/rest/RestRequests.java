package dev.firn.spring.rest;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.data.rest.core.mapping.PropertyAwareResourceMapping;
import org.springframework.data.rest.core.mapping.ResourceMappings;
import org.springframework.data.rest.core.mapping.ResourceMetadata;
import org.springframework.data.rest.webmvc.RestMediaTypes;
import org.springframework.data.rest.webmvc.RootResourceInformation;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;

/** Stands before the three kinds of request in which Spring Data REST handles IDs past all of its hooks. */
record RestRequests(BeanFactory beans, RestKeys keys) implements HandlerInterceptor {
    private static final String KEY_IS_SETTLED = RestRequests.class.getName() + ".keyIsSettled";

    /**
     * For a PUT, Spring Data REST 5 overwrites the key in the body with the raw key of the stored entity, and then reads the
     * body. Where the URI settles the key, the one that is read has no effect.
     */
    static boolean isPutThatIgnoresTheBodysKey() {
        RequestAttributes request = RequestContextHolder.getRequestAttributes();
        return request != null
                && request.getAttribute(KEY_IS_SETTLED, RequestAttributes.SCOPE_REQUEST)
                        instanceof BooleanSupplier settled
                && settled.getAsBoolean();
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (handler instanceof HandlerMethod method
                && Stream.of(method.getMethod().getParameterTypes()).anyMatch(RootResourceInformation.class::equals)
                && request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE) instanceof Map<?, ?> path) {
            for (ResourceMetadata resource : beans.getBean(ResourceMappings.class)) {
                if (resource.isExported() && resource.getPath().matches("" + path.get("repository"))) {
                    refuseJsonPatch(request, resource);
                    decodeReference(request, resource, path);
                    if (request.getMethod().equals("PUT") && path.get("id") instanceof String id) {
                        BooleanSupplier settled = () -> keys.settlesKey(id, resource.getDomainType());
                        request.setAttribute(KEY_IS_SETTLED, settled);
                    }
                }
            }
        }
        return true;
    }

    /** It copies, compares and sets the values in an entity without Jackson. */
    private void refuseJsonPatch(HttpServletRequest request, ResourceMetadata resource) {
        if (request.getMethod().equals("PATCH")
                && request.getContentType() != null
                && RestMediaTypes.JSON_PATCH_JSON.isCompatibleWith(MediaType.parseMediaType(request.getContentType()))
                && keys.anyWithPublicIdFrom(resource.getDomainType()).isPresent()) {
            throw new ResponseStatusException(
                    HttpStatus.UNSUPPORTED_MEDIA_TYPE,
                    "JSON Patch cannot convert public IDs. Send application/merge-patch+json.");
        }
    }

    /** In {@code /orders/…/items/{propertyId}}, the last part is compared with each item's key as it prints. */
    private void decodeReference(HttpServletRequest request, ResourceMetadata resource, Map<?, ?> path) {
        if (path.get("propertyId") instanceof String text) {
            PropertyAwareResourceMapping reference = resource.getProperty("" + path.get("property"));
            Class<?> item = reference == null ? null : reference.getProperty().getActualType();
            if (item != null && keys.supports(item)) {
                Map<Object, Object> decoded = new HashMap<>(path);
                decoded.put("propertyId", keys.read(text, item).toString());
                request.setAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE, decoded);
            }
        }
    }
}
