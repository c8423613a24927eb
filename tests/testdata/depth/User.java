import depth.Api;
import depth.runtime.FlangException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

public final class User {
    public static void main(String[] arguments) {
        try {
            Api.count(200_000);
        } catch (FlangException failure) {
            new PrintStream(System.out, true, StandardCharsets.UTF_8).println(
                (int) Api.wide(199_999) + " " + (int) Api.links(Api.build(199_999)) + " " + failure.getMessage());
        }
    }
}
