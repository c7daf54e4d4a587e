package dev.firn.spring;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses STARTER = new ClassFileImporter()
            .importUrl(PublicId.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void packagesFormNoCycleAndThereIsNoStaticMutableState() {
        slices().matching("dev.firn.(**)").should().beFreeOfCycles().check(STARTER);
        fields().that().areStatic().should().beFinal().check(STARTER);
    }

    @Test
    void theStarterReachesTheStoreOnlyThroughTheBuilder() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.firn.store", "dev.firn.postgres")
                .check(STARTER);
    }
}
