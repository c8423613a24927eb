package flang.runtime;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** Answers requests of the runner protocol, one on each line of standard input. */
public abstract class Runner {
    private final long steps;
    private final long depth;

    protected Runner(long steps, long depth) {
        this.steps = steps;
        this.depth = depth;
    }

    /** Calls "function F", "example 0" or "service run". Gives null if there is no such way in. */
    protected abstract Wire call(String way, Seq<Wire> arguments, Meter meter);

    /** Serves until the input ends, on a thread whose stack outlasts the limit of depth. */
    public final void start() {
        new Thread(null, null, "flang", Meter.STACK) {
            @Override
            public void run() {
                try {
                    serve();
                } catch (IOException cause) {
                    System.err.println(cause);
                    System.exit(1);
                }
            }
        }.start();
    }

    private void serve() throws IOException {
        for (byte[] request = readLine(); request != null; request = readLine()) {
            if (!new String(request, StandardCharsets.UTF_8).replace("\ufeff", "").isBlank()) {
                System.out.write((reply(request) + "\n").getBytes(StandardCharsets.UTF_8));
                if (System.out.checkError()) {
                    throw new IOException("cannot write a reply");
                }
            }
        }
    }

    /** Only a line feed ends a line. Gives null at the end of the input. */
    private static byte[] readLine() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        int next;
        while ((next = System.in.read()) >= 0 && next != '\n') {
            line.write(next);
        }
        return next < 0 && line.size() == 0 ? null : line.toByteArray();
    }

    private String reply(byte[] line) {
        try {
            if (!(Json.read(line) instanceof Map<?, ?> request)) {
                throw malformed();
            }
            return request.containsKey("run") ? runProcesses(request) : evaluate(request);
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError cause) {
            FlangException failure = Meter.failure(cause);
            StringBuilder out = Json.quote(new StringBuilder("{\"ok\":false,\"code\":"), failure.code());
            return Json.quote(out.append(",\"message\":"), failure.getMessage()).append('}').toString();
        }
    }

    private String evaluate(Map<?, ?> request) {
        String name = part(request, "fn", String.class);
        Double example = part(request, "example", Double.class);
        List<?> given = part(request, "args", List.class);
        Meter meter = Meter.first(limit(request, "steps", steps), limit(request, "depth", depth));
        Seq<Wire> arguments = given == null ? Seq.empty() : Tagged.readAll(given);
        Wire value = example == null ? null : call("example " + Numbers.format(example), arguments, meter);
        if (value == null) {
            Values.need(name != null, "CLI", "the request has no \"fn\"", "");
            value = call("function " + name, arguments, meter);
            Values.need(value != null, "FLANG_UNKNOWN_NAME", "there is no function «" + name + "»", "");
        }
        return Tagged.write(new StringBuilder("{\"ok\":true,\"value\":"), value).append('}').toString();
    }

    /** The scheduler limits each turn itself, and writes the whole reply. */
    private String runProcesses(Map<?, ?> request) {
        Seq<Wire> settings = Seq.empty();
        for (Map.Entry<?, ?> setting : request.entrySet()) {
            if (!(setting.getValue() instanceof String value)) {
                throw new FlangException("CLI", "every value in a request for a run is a string");
            }
            Wire key = Wire.of(setting.getKey().toString());
            settings = settings.add(Wire.newWireRecord().wireWith("key", key).wireWith("value", Wire.of(value)));
        }
        Seq<Wire> arguments = Seq.of(new Object[] {Wire.of(settings)});
        Wire reply = call("service run", arguments, Meter.first(Long.MAX_VALUE, Meter.MAX_DEPTH));
        Values.need(reply != null, "FLANG_PROCESS", "the program has no processes", "");
        return reply.text;
    }

    private static <T> T part(Map<?, ?> request, String name, Class<T> type) {
        Object value = request.get(name);
        if (value != null && !type.isInstance(value)) {
            throw malformed();
        }
        return type.cast(value);
    }

    private static long limit(Map<?, ?> request, String name, long usual) {
        String digits = part(request, name, String.class);
        Long value = digits == null ? Long.valueOf(usual) : Words.parse(Words.I64, digits);
        if (value == null) {
            throw malformed();
        }
        return value;
    }

    private static FlangException malformed() {
        return new FlangException("CLI",
            "a request is an object: \"fn\" is a string, \"args\" an array, \"steps\" and \"depth\" digits in strings");
    }
}
