// Does each job of interfaces.py through the Java binding, and answers with its seconds.
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.function.Function;
import treewright.*;

public class Jobs {
    static final Path OUT = Path.of("/dev/null");
    static final List<Handle> HELD = new ArrayList<>();

    /** Keeps a handle, to be closed within the job's time. */
    static <T extends Handle> T held(T handle) {
        HELD.add(handle);
        return handle;
    }

    static void walk(Treebank bank) {
        for (int index = 0; index < bank.size(); index++) {
            try (Tree tree = bank.get(index)) {
                tree.nodes();
            }
        }
    }

    static void each(Path input, Function<String, Handle> answer) throws IOException {
        for (String line : Files.readAllLines(input)) {
            try (Handle result = answer.apply(line)) {
                result.toString();
            }
        }
    }

    static void run(String verb, Path input, Path model, Map<String, String> options) throws IOException {
        switch (verb) {
            case "read" -> held(Treebank.load(input));
            case "walk" -> walk(held(Treebank.load(input)));
            case "convert" -> held(Treebank.load(input)).save(OUT, options);
            case "draw" -> held(Treebank.load(input)).draw(options);
            case "score" -> held(Score.ofFiles(input, input, options));
            case "bound" -> held(Bound.of(held(Treebank.load(input)), options));
            case "train" -> held(Grammar.train(held(Treebank.load(input)), options));
            case "extract" -> held(Grammar.extract(held(Treebank.load(input)), options));
            case "deps-train" -> held(DependencyParser.train(held(Treebank.load(input)), options));
            case "chunk-train" -> held(Chunker.train(held(Treebank.load(input)), options));
            case "induce" -> held(Grammar.induce(held(Corpus.load(input, options)), options));
            case "classes" -> held(Corpus.load(input, options)).learnClasses(options);
            case "phonotactics-train" -> held(Phonotactics.train(held(Corpus.load(input, options)), options));
            case "sample" -> held(Grammar.load(model)).sample(options);
            case "phrases" -> held(held(Grammar.load(model)).convert(held(Treebank.load(input)), options));
            case "parse" -> held(new Parser(held(Grammar.load(model)), options)).parseFile(input, OUT, true);
            case "deps-parse" -> held(DependencyParser.load(model)).parseFile(input, OUT, true, options);
            case "chunk-tag" -> held(Chunker.load(model)).tagFile(input, OUT, true, options);
            case "parse-each" -> each(input, held(new Parser(held(Grammar.load(model)), options))::parse);
            case "deps-each" -> {
                DependencyParser parser = held(DependencyParser.load(model));
                each(input, line -> parser.parse(line, options));
            }
            case "chunk-each" -> {
                Chunker chunker = held(Chunker.load(model));
                each(input, line -> chunker.tag(line, options));
            }
            default -> throw new IllegalArgumentException(verb);
        }
        HELD.forEach(Handle::close);
        HELD.clear();
    }

    public static void main(String[] arguments) throws IOException {
        for (Scanner jobs = new Scanner(System.in); jobs.hasNextLine(); ) {
            String[] job = jobs.nextLine().split(" ");
            long start = System.nanoTime();
            run(job[0], Path.of(job[1]), Path.of(job[2]), Map.of(job[3], job[4]));
            System.out.println((System.nanoTime() - start) / 1e9);
        }
    }
}
