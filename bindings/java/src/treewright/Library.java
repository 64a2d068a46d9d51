package treewright;

import com.sun.jna.Function;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.StringArray;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Calls the C API by name. A size_t is a long, and handles stay alive for the length of a call.
 * Strings and paths become UTF-8 with a NUL; JNA's own conversion would follow the platform's charset.
 * Bytes become a pointer and a length, and so does a list of handles.
 */
final class Library {
    static final long NONE = -1;

    private static final NativeLibrary LIBRARY = NativeLibrary.getInstance("treewright");
    private static final Map<String, Function> FUNCTIONS = new ConcurrentHashMap<>();

    static {
        if (Native.SIZE_T_SIZE != Long.BYTES) throw new UnsupportedOperationException("treewright needs a 64-bit JVM");
    }

    private Library() {}

    static <T> T invoke(Class<T> result, String name, Object... arguments) {
        List<Object> converted = new ArrayList<>();
        List<Handle> held = new ArrayList<>();
        try {
            for (Object argument : arguments) {
                if (argument instanceof Handle handle) converted.add(hold(handle, held));
                else if (argument instanceof String || argument instanceof Path)
                    converted.add(name(argument.toString()));
                else if (argument instanceof byte[] bytes) Collections.addAll(converted, bytes, (long) bytes.length);
                else if (argument instanceof List<?> handles) {
                    long[] all = handles.stream().map(own -> hold((Handle) own, held))
                        .mapToLong(Pointer::nativeValue).toArray();
                    Collections.addAll(converted, all, (long) all.length);
                } else converted.add(argument);
            }
            Function function = FUNCTIONS.computeIfAbsent(name, LIBRARY::getFunction);
            return result.cast(function.invoke(result, converted.toArray()));
        } finally {
            held.forEach(Handle::release);
        }
    }

    private static Pointer hold(Handle handle, List<Handle> held) {
        Pointer address = handle.acquire();
        held.add(handle);
        return address;
    }

    /** Calls a function that takes an error last. */
    static void call(String name, Object... arguments) {
        long[] error = new long[1];
        if (invoke(Integer.class, name, append(arguments, error)) == 0) return;
        try (Handle owned = new Handle(new Pointer(error[0]), "tw_error_free")) {
            throw new TreewrightException(owned.address());
        }
    }

    /** Calls a function that gives a new handle. */
    static Pointer create(String name, Object... arguments) {
        long[] handle = new long[1];
        call(name, append(arguments, handle));
        return new Pointer(handle[0]);
    }

    /** Calls a function that gives a number. */
    static double real(String name, Object... arguments) {
        double[] value = new double[1];
        call(name, append(arguments, value));
        return value[0];
    }

    /** Empty in place of NaN. */
    static OptionalDouble number(double value) {
        return Double.isNaN(value) ? OptionalDouble.empty() : OptionalDouble.of(value);
    }

    /** Calls a function that answers sentence after sentence into a file, and returns how many it refused. */
    static long answerFile(boolean strict, String name, Object... arguments) {
        long[] refused = new long[1];
        call(name, append(arguments, strict ? null : refused));
        return refused[0];
    }

    /** The same into memory, where it returns the answers. */
    static String answerDocument(boolean strict, String name, Object... arguments) {
        long[] output = new long[1];
        answerFile(strict, name, append(arguments, output));
        return new String(contents(new Pointer(output[0])), StandardCharsets.UTF_8);
    }

    /** Calls a function that gives a buffer. */
    static byte[] bytes(String name, Object... arguments) {
        return contents(create(name, arguments));
    }

    static String text(String name, Object... arguments) {
        return new String(bytes(name, arguments), StandardCharsets.UTF_8);
    }

    /** The bytes of a buffer, which is then freed. */
    private static byte[] contents(Pointer buffer) {
        try (Handle owned = new Handle(buffer, "tw_buffer_free")) {
            int size = Math.toIntExact(invoke(Long.class, "tw_buffer_size", owned));
            return invoke(Pointer.class, "tw_buffer_data", owned).getByteArray(0, size);
        }
    }

    /** Calls a function that lends a string. The caller keeps its owner alive. */
    static String borrowed(String name, Object... arguments) {
        Pointer text = invoke(Pointer.class, name, arguments);
        return text == null ? null : text.getString(0, "UTF-8");
    }

    /** The same, for a function that gives the length last. */
    static String counted(String name, Object... arguments) {
        long[] length = new long[1];
        Pointer start = invoke(Pointer.class, name, append(arguments, length));
        return decode(start, length[0]);
    }

    static String decode(Pointer start, long length) {
        return new String(start.getByteArray(0, (int) length), StandardCharsets.UTF_8);
    }

    /** UTF-8, refusing half a surrogate pair where getBytes would write a question mark. */
    static byte[] utf8(String text) {
        try {
            ByteBuffer encoded = StandardCharsets.UTF_8.newEncoder().encode(CharBuffer.wrap(text.toCharArray()));
            return Arrays.copyOf(encoded.array(), encoded.limit());
        } catch (CharacterCodingException error) {
            throw new IllegalArgumentException("the text holds half a surrogate pair", error);
        }
    }

    /** An array of strings for C, in which null is NULL. */
    static StringArray names(String... texts) {
        Arrays.stream(texts).filter(Objects::nonNull).forEach(Library::name);
        return new StringArray(texts, "UTF-8");
    }

    private static byte[] name(String text) {
        if (text.indexOf('\0') >= 0) throw new IllegalArgumentException("a name or path holds a NUL");
        return utf8(text + '\0');
    }

    private static Object[] append(Object[] arguments, Object last) {
        Object[] longer = Arrays.copyOf(arguments, arguments.length + 1);
        longer[arguments.length] = last;
        return longer;
    }
}
