import com.sun.net.httpserver.HttpServer;
import java.lang.reflect.Method;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;

/** Serves the harness in the class that is named as the argument, on the sandbox's loopback. */
public final class LingflowServe {
    public static void main(String[] args) throws Exception {
        Method harness = Class.forName(args[0]).getDeclaredMethod("harness", String.class);
        harness.setAccessible(true);
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", Integer.parseInt(System.getenv("PORT"))), 0);
        server.createContext("/", exchange -> {
            int status = 200;
            Object result;
            try {
                result = harness.invoke(null, new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
            } catch (ReflectiveOperationException failure) {
                status = 500;
                result = failure.getCause();
            }
            exchange.getResponseHeaders().set("Content-Type", status == 200 ? "text/html" : "text/plain"); // an exception may quote its input
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(result instanceof byte[] ? (byte[]) result : String.valueOf(result).getBytes(StandardCharsets.UTF_8));
            exchange.close();
        });
        server.start();
    }
}
