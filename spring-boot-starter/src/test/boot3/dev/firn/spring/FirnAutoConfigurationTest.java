package dev.firn.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.hibernate.wiring.FirnExtension;
import org.junit.jupiter.api.Test;
import org.springframework.aot.generate.ClassNameGenerator;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.InMemoryGeneratedFiles;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.aot.ApplicationContextAotGenerator;
import org.springframework.javapoet.ClassName;

class FirnAutoConfigurationTest {
    @Test
    void aheadOfTimeProcessingNeedsNoDatabaseAndCollectsTheHints() {
        var generation = new DefaultGenerationContext(
                new ClassNameGenerator(ClassName.get("shop", "Shop")), new InMemoryGeneratedFiles());
        try (var context = new AnnotationConfigApplicationContext()) {
            context.registerBean(FirnAutoConfiguration.class);

            new ApplicationContextAotGenerator().processAheadOfTime(context, generation);

            assertThat(context.containsBeanDefinition("firnIdGenerator")).isTrue();
            assertThat(context.getBeanFactory().containsSingleton("firnIdGenerator"))
                    .isFalse();
        }
        assertThat(generation.getRuntimeHints())
                .matches(RuntimeHintsPredicates.resource().forResource("firn/migration/V9_01__storage.sql"))
                .matches(RuntimeHintsPredicates.reflection().onType(FirnExtension.class));
    }
}
