package dev.firn.spring.text;

import dev.firn.IdGenerationException;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.stereotype.Controller;
import org.springframework.util.ClassUtils;

/**
 * Declares the prefixes that controllers and repositories lead to. So a bad or shared one stops the start, and the actuator knows
 * them from the first request on. Any other prefix is checked when it is first used.
 */
public record PrefixCheck(IdFormats formats, ListableBeanFactory beans) implements SmartInitializingSingleton {
    private static final String REPOSITORY = "org.springframework.data.repository.Repository";

    @Override
    public void afterSingletonsInstantiated() {
        if (!formats.hasKey()) {
            return;
        }
        DeclaredIds declared = new DeclaredIds(formats, beans)
                .add(beans.getBeanNamesForAnnotation(Controller.class), method -> method.getAnnotations().length > 0);
        ClassLoader loader = getClass().getClassLoader();
        if (ClassUtils.isPresent(REPOSITORY, loader)) {
            declared.add(beans.getBeanNamesForType(ClassUtils.resolveClassName(REPOSITORY, loader)), method -> false);
        }
        declared.places().forEach((publicId, place) -> {
            try {
                formats.scopes().of(publicId);
            } catch (IdGenerationException e) {
                throw new IdGenerationException(e.problem() + " It stands " + place + ".", e.cure(), null);
            }
        });
    }
}
