package dev.firn;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("testdb"))
            .importPackages("dev.firn");

    @Test
    void theCoreNeedsOnlyTheJdk() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.firn..", "java..", "javax.sql", "javax.crypto..", "org.jspecify.annotations", "")
                .check(CORE);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(CORE);
    }

    @Test
    void thereIsNoStaticMutableState() {
        fields().that()
                .areStatic()
                .and()
                .doNotHaveModifier(JavaModifier.SYNTHETIC)
                .should()
                .beFinal()
                .check(CORE);
    }

    @Test
    void theProtocolKnowsTheDatabaseOnlyAsAStore() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.firn", "dev.firn.store")
                .and()
                .haveNameNotMatching("dev\\.firn\\.Firn.*")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.sql", "javax.sql", "dev.firn.postgres")
                .check(CORE);
    }

    @Test
    void timeComesOnlyFromTheHost() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(HostTime.class)
                // It times real connections, below the store's interface where the simulator does not go.
                .and()
                .doNotHaveSimpleName("Borrower")
                .should()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(Instant.class, "now")
                .check(CORE);
    }
}
