package flang.runtime;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Runs the calls of the typed API, and checks and converts the values that cross it. */
public final class Boundary {
    private static final Executor WORKERS = Executors.newCachedThreadPool(work -> {
        Thread worker = new Thread(null, work, "flang", Meter.STACK);
        worker.setDaemon(true);
        return worker;
    });

    private Boundary() {}

    /** The caller's stack may end before the limit of depth, so a worker evaluates while it waits. */
    public static <T> T run(Limits limits, Function<Meter, T> evaluation) {
        given(limits);
        try {
            return CompletableFuture
                .supplyAsync(() -> evaluation.apply(Meter.first(limits.steps(), limits.depth())), WORKERS)
                .join();
        } catch (CompletionException cause) {
            // Generics are erased, so a caller's list may hold anything.
            if (cause.getCause() instanceof ClassCastException wrong) {
                throw Wire.mistyped("an argument holds a value of the wrong class: " + wrong.getMessage());
            }
            throw Meter.failure(cause.getCause());
        }
    }

    public static <T> T given(T value) {
        Values.need(value != null, "FLANG_TYPE", "an argument holds a null reference", "");
        return value;
    }

    /** A copy of the list that stands for more arguments than a method can take. */
    public static List<?> exactly(List<?> arguments, int count) {
        List<?> copy = new ArrayList<>(given(arguments));
        if (copy.size() != count) {
            throw Wire.mistyped("expected " + count + " values, got " + copy.size());
        }
        return Collections.unmodifiableList(copy);
    }

    @SuppressWarnings("unchecked")
    public static <T> T at(List<?> arguments, int index) {
        return (T) arguments.get(index);
    }

    /** Stops a walk over a value before it exhausts the stack, as one over a cycle would. */
    public static void nest(int depth) {
        if (depth > Meter.MAX_DEPTH) {
            throw Meter.exceeded("a value nests deeper than " + Meter.MAX_DEPTH);
        }
    }

    public static Text textIn(String text) {
        boolean isValid = StandardCharsets.UTF_8.newEncoder().canEncode(given(text));
        Values.need(isValid, "FLANG_TYPE", "a string has a lone surrogate", "");
        return Text.of(text);
    }

    public static long wordIn(int type, long value) {
        if (Words.wrap(type, value) != value) {
            throw Wire.mistyped(value + " is no " + Words.name(type));
        }
        return value;
    }

    public static <A, B> Seq<B> listIn(List<A> items, Function<A, B> convert) {
        Builder<B> converted = Seq.<B>empty().open();
        int size = given(items).size();
        for (A item : items) {
            B inner = convert.apply(item);
            if (inner instanceof Double number) {
                converted.pushDouble(number, size);
            } else if (inner instanceof Long word) {
                converted.pushLong(word, size);
            } else {
                converted.push(inner, size);
            }
        }
        return converted.close();
    }

    public static <A, B> List<B> listOut(Seq<A> items, Function<A, B> convert) {
        List<B> converted = new ArrayList<>(items.size());
        Slots kind = Slots.of(items.block.slots);
        for (Cursor<A> rest = items.cursor(); !rest.isEmpty(); rest.advance()) {
            Object item = switch (kind) {
                case OBJECTS -> rest.head();
                case DOUBLES -> Double.valueOf(rest.headDouble());
                case LONGS -> Long.valueOf(rest.headLong());
            };
            converted.add(convert.apply(Seq.cast(item)));
        }
        return Collections.unmodifiableList(converted);
    }

    /** Takes a value for a type parameter. */
    public static Wire wireIn(Object value, int depth) {
        nest(depth);
        if (value == null) {
            return Wire.of(Unit.VALUE);
        } else if (value instanceof Boolean truth) {
            return Wire.of(truth);
        } else if (value instanceof Double number) {
            return Wire.of(number);
        } else if (value instanceof String text) {
            return Wire.of(textIn(text));
        } else if (value instanceof List<?> items) {
            return Wire.of(listIn(items, item -> wireIn(item, depth + 1)));
        } else if (value instanceof Map<?, ?> fields && fields.keySet().stream().allMatch(String.class::isInstance)) {
            Wire wire = Wire.newWireRecord();
            fields.forEach((name, field) -> wire.wireWith(name.toString(), wireIn(field, depth + 1)));
            return wire;
        }
        throw Wire.mistyped("a generic value is null, a Boolean, a Double, a String, a List or a Map by strings, not "
            + value.getClass().getName());
    }

    /** A generic function can return no wire but those that it was given. */
    public static Object wireOut(Wire wire) {
        return switch (wire.kind) {
            case BOOLEAN -> wire.number != 0;
            case NUMBER -> wire.number;
            case TEXT -> wire.text;
            case LIST -> listOut(wire.items, Boundary::wireOut);
            case RECORD -> {
                Map<String, Object> fields = new LinkedHashMap<>();
                wire.fields.forEach((name, field) -> fields.put(name, wireOut(field)));
                yield Collections.unmodifiableMap(fields);
            }
            default -> null;
        };
    }
}
