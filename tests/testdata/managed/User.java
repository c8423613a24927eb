import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import one.Api;
import one.runtime.FlangException;
import one.runtime.Limits;
import one.runtime.MayBe;

/** Calls two emitted libraries, and prints a line for each call. */
public final class User {
    private User() {}

    private static String codeOf(Runnable call) {
        try {
            call.run();
            return "no failure";
        } catch (FlangException failure) {
            return failure.code();
        }
    }

    @SuppressWarnings("unchecked")
    private static List<Double> mislabelled() {
        return (List<Double>) (List<?>) List.of(1, 2);
    }

    /** What has too many numbers for a signature takes a list. */
    private static boolean wideCallsWork() {
        List<Object> values = new ArrayList<>(Collections.nCopies(130, 2.0));
        values.add("note");
        wide.Api.Row row = wide.Api.bump(new wide.Api.Row(values));
        values.set(130, 7.0);
        values.set(0, 0.0);
        double full = wide.Api.full(
            1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
            22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42,
            43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63,
            64, 65, 66, 67, 68, 69, 70, 71, 72, 73, 74, 75, 76, 77, 78, 79, 80, 81, 82, 83, 84,
            85, 86, 87, 88, 89, 90, 91, 92, 93, 94, 95, 96, 97, 98, 99, 100, 101, 102, 103, 104, 105,
            106, 107, 108, 109, 110, 111, 112, 113, 114, 115, 116, 117, 118, 119, 120, 121, 122, 123, 124, 125, 126,
            true);
        return row.f130() == 3 && row.note().equals("note") && wide.Api.spin(values) == -5 && full == 126
            && wide.Api.same(new wide.Api.V200(4)).equals(new wide.Api.V200(4));
    }

    public static void main(String[] arguments) {
        List.of(
            Api.shout(Api.counter()),
            Api.aliases(List.of(1.0, 2.0)).get(1).equals(List.of(1.0, 2.0, 7.0)),
            Api.deep(249_000, new Limits(1_000_000, 250_000)) == 249_000,
            Api.lean(1, new Api.Leaf()).equals(new Api.Node(new Api.Leaf(), 1)),
            Api.new_2(new Api.Optional(1, true, MayBe.of(2.0))) == 3,
            Api.serve(new Api.Runner(Api.FunctionFromNumberToNumber.negate(), List.of(List.of()))) == -1,
            Api.init(Arrays.asList(1.0, null, Map.of("x", "y")), Map.of("x", "y")),
            Long.toUnsignedString(Api.wide(-1).get(0)),
            two.Api.waitU000aBDeprecatedU().equals("\r\n\\u000a \\" + "\u202e */ \" \0 \u0085 \u2028 😀"),
            codeOf(() -> Api.count(1.5, "")),
            codeOf(() -> Api.count(1, "\ud800")),
            codeOf(() -> Api.lean(1, null)),
            codeOf(() -> Api.lean(1, new Api.Node(new Api.Leaf(), -1))),
            codeOf(() -> Api.init(List.of(1), null)),
            codeOf(() -> Api.unused(0)),
            codeOf(() -> Api.deep(200_000)),
            codeOf(() -> Api.lean(1_100_000, new Api.Leaf())),
            codeOf(() -> Api.deepValues(1_100_000))
        ).forEach(System.out::println);
        if (!codeOf(() -> Api.unused(256)).equals("FLANG_TYPE")) {
            throw new AssertionError("256 passed for a u8");
        }
        if (!codeOf(() -> Api.aliases(mislabelled())).equals("FLANG_TYPE")) {
            throw new AssertionError("an Integer is not refused as a number");
        }
        if (!wideCallsWork()) {
            throw new AssertionError("a wide call gave a wrong result");
        }
    }
}
