package dev.firn.kotlin.jpa

import dev.firn.hibernate.SnowflakeId
import dev.firn.kotlin.DataId
import dev.firn.kotlin.InlineId
import dev.firn.kotlin.assertMinted
import dev.firn.kotlin.start
import dev.firn.testdb.TestDatabase
import jakarta.persistence.AttributeOverride
import jakarta.persistence.Column
import jakarta.persistence.ElementCollection
import jakarta.persistence.Embeddable
import jakarta.persistence.Embedded
import jakarta.persistence.EmbeddedId
import jakarta.persistence.Entity
import jakarta.persistence.FetchType
import jakarta.persistence.GeneratedValue
import jakarta.persistence.Id
import jakarta.persistence.MappedSuperclass
import java.io.Serializable
import org.assertj.core.api.Assertions.assertThat
import org.assertj.core.api.Assertions.assertThatThrownBy
import org.junit.jupiter.api.AfterEach
import org.junit.jupiter.api.Test
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource
import org.springframework.boot.autoconfigure.EnableAutoConfiguration
import org.springframework.data.jpa.repository.JpaRepository
import org.springframework.data.jpa.repository.Query

@EnableAutoConfiguration
class Application

@MappedSuperclass
abstract class Keyed(@Id @GeneratedValue(generator = "snowflake") val id: Long = 0)

@Entity
class Zero(val text: String) : Keyed() {
    @get:SnowflakeId
    val reference: InlineId = InlineId(0)
}

/** Every parameter has a default, so Hibernate sees the -1 in a new instance. */
@Entity
class Negative(@Id @GeneratedValue(generator = "snowflake") val id: Long = -1, val text: String = "")

/** Its constructor comes from the no-arg plugin, which leaves the key 0. */
@Entity
class Hidden(val text: String, @Id @SnowflakeId val id: Long = -1)

@Entity
class Typed(
    val replaces: DataId?,
    @ElementCollection(fetch = FetchType.EAGER) val related: Set<DataId> = emptySet(),
    @Id @GeneratedValue(generator = "snowflake") val id: DataId? = null,
)

@Entity
class Inline(val replaces: InlineId?, val owner: InlineId, @Id @SnowflakeId val id: InlineId? = null)

@Entity
class Unboxed(val text: String, @Id @SnowflakeId val id: InlineId = InlineId(0))

@Embeddable
data class Key(@SnowflakeId val id: Long = -1) : Serializable

@Entity
class Embedding(
    @Embedded @AttributeOverride(name = "id", column = Column(name = "replaces")) val replaces: Key?,
    @EmbeddedId val key: Key = Key(),
)

interface Zeros : JpaRepository<Zero, Long>

interface Negatives : JpaRepository<Negative, Long>

interface Hiddens : JpaRepository<Hidden, Long>

interface Typeds : JpaRepository<Typed, DataId> {
    fun findByReplaces(replaces: DataId): Typed

    @Query("select t.replaces from Typed t order by t.id")
    fun replaced(): List<DataId?>
}

interface Inlines : JpaRepository<Inline, InlineId>

interface Unboxeds : JpaRepository<Unboxed, Long>

interface Embeddings : JpaRepository<Embedding, Key>

class EntitiesTest {
    private val database = TestDatabase.create()

    @AfterEach
    fun drop() = database.close()

    @ParameterizedTest
    @ValueSource(booleans = [false, true])
    fun aDefaultValueIsAPlaceholder(keepPresets: Boolean) {
        database.start(Application::class.java, "firn.keep-preset-ids=$keepPresets").use { context ->
            repeat(2) {
                context.getBean(Zeros::class.java).save(Zero("a"))
                context.getBean(Negatives::class.java).save(Negative())
                context.getBean(Unboxeds::class.java).save(Unboxed("a"))
                context.getBean(Embeddings::class.java).save(Embedding(null))
                val hiddens = context.getBean(Hiddens::class.java)
                // Without keepPreset, Hibernate takes it for a row that was deleted, as it does with its own generators.
                assertThatThrownBy { hiddens.save(Hidden("a")) }
                    .hasMessageContaining(if (keepPresets) "Hidden.id is -1" else "Hidden")
            }
        }

        listOf("zero", "negative", "unboxed").forEach { database.assertMinted(2, "SELECT id FROM $it") }
        database.assertMinted(2, "SELECT reference FROM zero")
        database.assertMinted(2, "SELECT id FROM embedding WHERE replaces IS NULL")
        database.assertMinted(0, "SELECT id FROM hidden")
    }

    @Test
    fun dataAndValueClassesAreTypedIds() {
        database.start(Application::class.java).use { context ->
            val typeds = context.getBean(Typeds::class.java)
            val first = typeds.save(Typed(null)).id!!
            val second = typeds.save(Typed(first, setOf(first))).id!!
            assertThat(typeds.findById(first).get().replaces).isNull()
            assertThat(typeds.findByReplaces(first).id).isEqualTo(second)
            assertThat(typeds.replaced()).containsExactly(null, first)
            assertThat(typeds.findById(second).get().related).containsExactly(first)

            val inlines = context.getBean(Inlines::class.java)
            val old = inlines.save(Inline(null, InlineId(7))).id!!
            val found = inlines.findById(inlines.save(Inline(old, InlineId(7))).id!!).get()
            assertThat(listOf(found.replaces, found.owner)).containsExactly(old, InlineId(7))
        }

        database.assertMinted(4, "SELECT id FROM typed UNION ALL SELECT id FROM inline")
    }
}
