package dev.firn;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.firn.internal.Generators;
import dev.firn.internal.clock.HostTime;
import dev.firn.internal.clock.Time;
import dev.firn.internal.store.LeaseStore;
import dev.firn.internal.store.Tables;
import dev.firn.testdb.StaticState;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("testdb"))
            .importPackages("dev.firn");

    private static final String LOADED_BY_JACKSON = ".*\\.json\\.(AsDigits|Jackson[23]Ids.*)";

    @Test
    void onlyAnAnnotationLeadsToTheClassesThatNeedJackson() {
        noClasses()
                .that()
                .haveNameNotMatching(LOADED_BY_JACKSON)
                .should()
                .dependOnClassesThat()
                .haveNameMatching(".*Jackson[23]Ids.*")
                .check(CORE);
    }

    @Test
    void theCoreNeedsOnlyTheJdk() {
        classes()
                .that()
                .haveNameNotMatching(LOADED_BY_JACKSON)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.firn..",
                        "java..",
                        "javax.sql",
                        "javax.crypto..",
                        "javax.net",
                        "org.jspecify.annotations",
                        "")
                .check(CORE);
    }

    @Test
    void theTopPackageShowsOnlyTheApi() {
        classes()
                .that()
                .resideInAPackage("dev.firn")
                .and()
                .areTopLevelClasses()
                .and()
                .doNotHaveSimpleName("package-info")
                .should()
                .bePublic()
                .check(CORE);
    }

    @Test
    void internalPackagesFormNoCycleAndNeverCallTheEntryPoints() {
        slices().matching("dev.firn.internal.(**)").should().beFreeOfCycles().check(CORE);
        noClasses()
                .that()
                .resideInAPackage("dev.firn.internal..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Firn.class, UnsafeFixedWorker.class, PublicIds.class)
                .check(CORE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        clock          |
        columns        |
        crypto         |
        store          |
        settings       | clock
        connect        | clock settings
        mint           | clock settings
        store.postgres | clock connect store
        lease          | clock settings mint store
        """)
    void anInternalPackageUsesOnlyThoseBelowIt(String name, String below) {
        List<String> allowed = Stream.of((name + " " + requireNonNullElse(below, name)).split(" "))
                .map("dev.firn.internal."::concat)
                .toList();
        noClasses()
                .that()
                .resideInAPackage(allowed.get(0))
                .should()
                .dependOnClassesThat(resideInAPackage("dev.firn.internal..")
                        .and(resideOutsideOfPackages(allowed.toArray(String[]::new))))
                .check(CORE);
    }

    static class Stateful {
        static final List<String> CONSTANT = List.of("a");
        static final List<AtomicLong> NESTED = List.of(new AtomicLong());
        static final Map<String, String> CACHE = new HashMap<>();
        static final int[] ARRAY = {1};
        static int count;
    }

    @Test
    void thereIsNoStaticMutableState() {
        assertThat(StaticState.in(CORE.stream()
                        .filter(type -> !type.getName().matches(LOADED_BY_JACKSON))
                        .map(JavaClass::reflect)))
                .isEmpty();
        assertThat(StaticState.in(Stream.of(Stateful.class)))
                .map(java.lang.reflect.Field::getName)
                .containsExactlyInAnyOrder("NESTED", "CACHE", "ARRAY", "count");
    }

    @Test
    void theProtocolKnowsTheDatabaseOnlyAsAStore() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..postgres", "..connect", "..columns")
                .and()
                .doNotBelongToAnyOf(Firn.class, Generators.class)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.sql", "javax.sql", "..postgres")
                .check(CORE);
    }

    @Test
    void theRulesTouchNoStoreAndNoClock() {
        noClasses()
                .that()
                .haveSimpleNameEndingWith("Rules")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Tables.class, LeaseStore.class, Time.class)
                .check(CORE);
    }

    @Test
    void timeComesOnlyFromTheHost() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(HostTime.class)
                .should()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(Instant.class, "now")
                .check(CORE);
    }
}
