package dev.firn.spring;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.firn.testdb.StaticState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses STARTER = new ClassFileImporter()
            .importUrl(PublicId.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void packagesFormNoCycleAndThereIsNoStaticMutableState() {
        slices().matching("dev.firn.(**)").should().beFreeOfCycles().check(STARTER);
        assertThat(StaticState.in(STARTER.stream()
                        .filter(
                                type -> !type.getName()
                                        .matches(
                                                ".*(Jackson|graphql|feign|messaging|Boot4|Kotlin|OpenApi|Springdoc|rest|Flux|Quoting(Codecs|Encoder)|jdbc|r2dbc|relational|TestContexts).*"))
                        .map(JavaClass::reflect)))
                .as("only the ways to the open contexts from what Hibernate and Jackson instantiate")
                .map(field -> field.getDeclaringClass().getSimpleName() + "." + field.getName())
                .containsExactlyInAnyOrder("HandBuiltUnits.OPEN", "OpenContexts.WITH_KEYS");
        fields().that().areStatic().should().beFinal().check(STARTER);
    }

    @Test
    void theTopPackageShowsOnlyTheApi() {
        assertThat(STARTER)
                .filteredOn(type -> type.getPackageName().equals("dev.firn.spring"))
                .map(JavaClass::getSimpleName)
                .containsExactlyInAnyOrder("FirnAutoConfiguration", "FirnDataSource", "PublicId", "package-info");
    }

    @Test
    void theStarterReachesTheStoreOnlyThroughAGenerator() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.firn.internal.store..", "dev.firn.internal.lease", "dev.firn.internal.mint")
                .check(STARTER);
    }

    @ParameterizedTest
    @CsvSource({
        "org.springframework.data.rest, rest",
        "org.springdoc, springdoc",
        "io.swagger, springdoc",
        "org.flywaydb, flyway",
        "com.zaxxer, pools",
        "kotlin, kotlin",
        "org.hibernate, jpa",
        "org.springframework.data.jpa, jpa",
        "org.springframework.data.jdbc, jdbc",
        "io.micrometer, operations",
        "org.springframework.data.r2dbc, r2dbc",
        "graphql, graphql",
        "org.springframework.graphql, graphql",
        "org.springframework.cloud, feign",
        "org.springframework.messaging, messaging",
        "tools.jackson, json"
    })
    void aNeighbourIsUsedOnlyInItsOwnPackage(String neighbour, String own) {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.firn.spring." + own)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(neighbour + "..")
                .check(STARTER);
    }

    @Test
    void nothingElseMentionsDataRestOrSpringdocAndNothingWalksTheStack() {
        String[] leaves = {"dev.firn.spring.rest", "dev.firn.spring.springdoc"};
        noClasses()
                .that()
                .resideOutsideOfPackages(leaves)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(leaves)
                .check(STARTER);
        noClasses()
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(StackWalker.class, StackTraceElement.class)
                .check(STARTER);
    }
}
