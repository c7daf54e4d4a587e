package dev.firn.web.places;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.aot.hint.MemberCategory.INVOKE_DECLARED_CONSTRUCTORS;
import static org.springframework.aot.hint.MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS;
import static org.springframework.aot.hint.MemberCategory.INVOKE_PUBLIC_METHODS;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.proxies;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.reflection;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.resource;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.firn.TypedId;
import dev.firn.hibernate.SnowflakeId;
import dev.firn.spring.FirnAutoConfiguration;
import java.sql.Connection;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.aot.hint.FieldHint;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.TypeReference;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.aot.ApplicationContextAotGenerator;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The hints for a native image. No image is built, so this holds them to a list of what Firn reflects on. */
@Tag("long")
class HintsTest {
    /** Whoever adds a class here adds its hints. */
    private static final String REFLECTING = """
            Annotations ApplicationMigrations ArgumentIds Binding ClientParameters CloseAction DeclaredGenerators DeclaredIds
            Destination EntityPlan ExchangeArguments GeneratedProperty GraphQlAutoConfiguration Hibernate7 Hibernate7Model
            HibernateHandOver HikariPools Holders KotlinClasses LeaseDatabase LoginSockets MapperFitting MessagingAutoConfiguration
            MigrationFiles NumberConverter Pools PrefixCheck PrivateFlyway PublicIdAnnotations ReachableClasses Reflection Slot
            TemplateParameters TypedIdFactory TypedIdResults TypedIdSearch UnboundMappers
            """;

    private static RuntimeHints hints;

    @BeforeAll
    static void processWithNoDatabase() throws ClassNotFoundException {
        var generation = Generation.aheadOfTime();
        try (var context = new AnnotationConfigApplicationContext()) {
            AutoConfigurationPackages.register(context, Kind.class.getPackageName());
            context.register(
                    FirnAutoConfiguration.class, Class.forName("dev.firn.spring.json.PublicIdAutoConfiguration"));
            new ApplicationContextAotGenerator().processAheadOfTime(context, generation);
            assertThat(context.containsBeanDefinition("firnIdGenerator")).isTrue();
            assertThat(context.getBeanFactory().containsSingleton("firnIdGenerator"))
                    .isFalse();
        }
        hints = generation.getRuntimeHints();
    }

    private static Stream<String> fieldsOf(Class<?> type) {
        return hints.reflection().getTypeHint(type).fields().map(FieldHint::getName);
    }

    @Test
    void theApplicationsIdsAndTheClassesThatMarkThemAreCovered() {
        assertThat(hints)
                .matches(reflection().onType(Kind.CrateId.class).withMemberCategory(INVOKE_DECLARED_CONSTRUCTORS));
        assertThat(fieldsOf(Kind.Marked.class)).contains("id");
        assertThat(hints.reflection().getTypeHint(Kind.Plain.class)).isNull();
    }

    @Test
    void firnsOwnClassesAndItsNeighboursAreCovered() throws ClassNotFoundException {
        String jackson = "dev.firn.internal.json.Jackson" + (Generation.IS_BOOT_3 ? 2 : 3) + "Ids$Reader";
        assertThat(hints)
                .matches(resource().forResource("firn/migration/V9_01__storage.sql"))
                .matches(proxies().forInterfaces(Connection.class))
                .matches(proxies().forInterfaces(JdbcClient.StatementSpec.class))
                .matches(reflection().onType(Class.forName(jackson)).withMemberCategory(INVOKE_DECLARED_CONSTRUCTORS))
                .matches(reflection()
                        .onType(TypeReference.of("dev.firn.internal.connect.LoginSockets"))
                        .withMemberCategory(INVOKE_PUBLIC_CONSTRUCTORS))
                .matches(reflection()
                        .onType(TypeReference.of("dev.firn.hibernate.wiring.HqlInsertCheck"))
                        .withMemberCategory(INVOKE_PUBLIC_CONSTRUCTORS));
        assertThat(fieldsOf(RedisCacheConfiguration.class)).contains("valueSerializationPair");
        assertThat(fieldsOf(Generation.redis().getClass())).contains("mapper");
        assertThat(
                        Generation.IS_BOOT_3
                                ? Stream.of("boot.jaxb.mapping.JaxbEntityMappings", "boot.jaxb.mapping.JaxbEntity")
                                : Stream.of(
                                        "boot.jaxb.mapping.spi.JaxbEntityMappingsImpl",
                                        "boot.models.annotations.internal.CollectionIdAnnotation",
                                        "boot.models.internal.GlobalRegistrationsImpl",
                                        "models.internal.BasicModelsContextImpl",
                                        "models.internal.ClassDetailsRegistryStandard",
                                        "models.internal.jdk.JdkClassDetails",
                                        "models.internal.jdk.JdkFieldDetails"))
                .allMatch(type -> reflection()
                        .onType(TypeReference.of("org.hibernate." + type))
                        .withMemberCategory(INVOKE_PUBLIC_METHODS)
                        .test(hints));
    }

    @Test
    void noOtherClassReflects() {
        assertThat(new ClassFileImporter()
                                .importUrls(Stream.of(TypedId.class, SnowflakeId.class, FirnAutoConfiguration.class)
                                        .map(type -> type.getProtectionDomain()
                                                .getCodeSource()
                                                .getLocation())
                                        .toList())
                                .stream()
                                .filter(type -> !type.getName().matches(".*(Hints|IdeMetadata).*"))
                                .filter(type ->
                                        type.getMethodCallsFromSelf().stream().anyMatch(HintsTest::reflects))
                                .map(JavaClass::getName)
                                .map(name -> name.replaceAll(".*\\.|\\$.*", ""))
                                .distinct()
                                .sorted())
                .containsExactlyElementsOf(
                        Stream.of(REFLECTING.strip().split("\\s+")).toList());
    }

    private static boolean reflects(JavaMethodCall call) {
        String owner = call.getTargetOwner().getSimpleName();
        return Set.of("ReflectionUtils", "BeanUtils", "Proxy", "PropertyAccessorFactory")
                        .contains(owner)
                || (owner.equals("ClassUtils")
                        && call.getName().matches("isPresent|resolveClassName|forName|getMethod.*"))
                || (owner.equals("Class")
                        && call.getName().matches("forName|getResource.*|get(Declared)?(Field|Method|Constructor)s?"));
    }
}
