package dev.firn.spring.jpa;

import dev.firn.TypedId;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.ResolvableType;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.repository.QueryRewriter;
import org.springframework.data.jpa.repository.query.BeanFactoryQueryRewriterProvider;
import org.springframework.data.jpa.repository.query.JpaQueryMethod;
import org.springframework.data.jpa.repository.support.JpaRepositoryFactory;
import org.springframework.data.jpa.repository.support.JpaRepositoryFactoryBean;
import org.springframework.data.jpa.repository.support.JpaRepositoryImplementation;
import org.springframework.util.function.SingletonSupplier;

/**
 * Lets a {@code @Query} return typed IDs. Spring Data takes one for a projection, and turns {@code select o.id} into
 * {@code select new OrderId(o.id)}, which has no constructor. This turns that into a cast, which passes a NULL too.
 */
public final class TypedIdResults implements BeanPostProcessor {
    private final BeanFactory beans;

    public TypedIdResults(BeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof JpaRepositoryFactoryBean<?, ?, ?> repository
                && returnsTypedIds(repository.getObjectType())) {
            repository.addRepositoryFactoryCustomizer(factory -> {
                if (factory instanceof JpaRepositoryFactory jpa) {
                    jpa.setQueryRewriterProvider(this::rewriterFor);
                }
            });
        }
        return bean;
    }

    /** Looks as deep as {@code Future<List<OrderId>>}, and skips the methods that every repository inherits. */
    static boolean returnsTypedIds(Class<?> repository) {
        return Stream.of(repository.getMethods())
                .filter(method -> !method.getDeclaringClass().isAssignableFrom(JpaRepositoryImplementation.class))
                .map(method -> ResolvableType.forMethodReturnType(method, repository))
                .flatMap(TypedIdResults::withContents)
                .flatMap(TypedIdResults::withContents)
                .anyMatch(type -> TypedId.class.isAssignableFrom(type.toClass()));
    }

    private static Stream<ResolvableType> withContents(ResolvableType type) {
        return Stream.concat(Stream.of(type, type.getComponentType()), Stream.of(type.getGenerics()));
    }

    private QueryRewriter rewriterFor(JpaQueryMethod method) {
        QueryRewriter own = new BeanFactoryQueryRewriterProvider(beans).getQueryRewriter(method);
        Class<?> type = method.getReturnedObjectType();
        if (!TypedId.class.isAssignableFrom(type)) {
            return own;
        }
        String declared = method.getAnnotatedQuery();
        Supplier<Boolean> castable = SingletonSupplier.of(() -> isKnownToHibernate(type));
        return new Before(own, query -> castable.get() ? withCast(query, type.getName(), declared) : query);
    }

    /** Any other type can only be built from a number, as Spring Data does. */
    private boolean isKnownToHibernate(Class<?> type) {
        return PersistenceUnits.typesIn(beans)
                .anyMatch(types -> types.getBasicTypeRegistry().getRegisteredType(type.getName()) != null);
    }

    private static String withCast(String query, String type, @Nullable String declared) {
        String call = "new " + type + "(";
        int start = query.indexOf(call);
        if (start < 0 || (declared != null && declared.contains(call))) {
            return query;
        }
        int end = closingParenthesis(query, start + call.length());
        String selected = query.substring(start + call.length(), end);
        // Spring Data takes a lone name for an alias, and appends the constructor's parameter.
        if (selected.matches("\\w+\\.\\w+") && declared != null && !declared.contains(selected)) {
            selected = selected.substring(0, selected.indexOf('.'));
        }
        return query.substring(0, start) + "cast(" + selected + " as " + type + query.substring(end);
    }

    /** Returns the index of the parenthesis that closes the one before {@code from}. Spring Data has parsed the query. */
    private static int closingParenthesis(String query, int from) {
        boolean quoted = false;
        for (int at = from, depth = 1; ; at++) {
            char next = query.charAt(at);
            quoted ^= next == '\'';
            depth += quoted ? 0 : next == '(' ? 1 : next == ')' ? -1 : 0;
            if (depth == 0) {
                return at;
            }
        }
    }

    private record Before(QueryRewriter own, UnaryOperator<String> first) implements QueryRewriter {
        @Override
        public String rewrite(String query, Sort sort) {
            return own.rewrite(first.apply(query), sort);
        }

        @Override
        public String rewrite(String query, Pageable page) {
            return own.rewrite(first.apply(query), page);
        }
    }
}
