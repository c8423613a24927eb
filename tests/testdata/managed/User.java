import java.util.Arrays;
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
            codeOf(() -> Api.deep(20_000)),
            codeOf(() -> Api.lean(300_000, new Api.Leaf())),
            codeOf(() -> Api.deepValues(1_100_000))
        ).forEach(System.out::println);
        if (!codeOf(() -> Api.unused(256)).equals("FLANG_TYPE")) {
            throw new AssertionError("256 passed for a u8");
        }
    }
}
