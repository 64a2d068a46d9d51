import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoublePredicate;
import java.util.stream.IntStream;
import treewright.*;
import treewright.TreewrightException.Kind;

/** Exercises the Java binding. It needs {@code -ea}, a scratch working folder, and the examples folder as its argument. */
public class BindingTest {
    /** One character outside the Basic Multilingual Plane. */
    static final String WIDE = new String(Character.toChars(0x20BB7));

    static <T extends Throwable> T thrown(Class<T> kind, Runnable work) {
        try {
            work.run();
        } catch (Throwable error) {
            return kind.cast(error);
        }
        throw new AssertionError("nothing was thrown");
    }

    static Kind failure(Runnable work) {
        return thrown(TreewrightException.class, work).kind;
    }

    static Map<String, ?> watching(Map<String, ?> options, DoublePredicate progress) {
        Map<String, Object> all = new HashMap<>(options);
        all.put("progress", progress);
        return all;
    }

    static void trainingAndScoring(Path examples) throws Exception {
        Treebank train = Treebank.load(examples.resolve("village.mrg")), dev = Treebank.load(examples.resolve("village-dev.mrg"));
        assert failure(() -> Grammar.train(train, null, watching(Map.of(), done -> done < 0.1))) == Kind.CANCELLED;
        thrown(ArithmeticException.class, () -> Grammar.train(train, null, watching(Map.of(), done -> { throw new ArithmeticException(); })));
        Thread.currentThread().interrupt();
        assert failure(() -> Grammar.train(train, Map.of())) == Kind.CANCELLED && Thread.interrupted();

        Map<String, ?> search = Map.of("method", "spectral", "search-states", true, "epochs", 5, "product", 2);
        assert Grammar.train(train, dev, watching(search, done -> done < 0.2)).describe().contains("search-stopped-by");
        thrown(ArithmeticException.class, () -> Grammar.train(train, dev, watching(search, done -> 1 / (done < 0.2 ? 1 : 0) > 0)));

        Grammar.train(train, dev, Map.of("threads", 2)).save(Path.of("model.tw"));
        Grammar grammar = Grammar.fromBytes(Grammar.load(Path.of("model.tw")).toBytes());
        assert grammar.describe().equals(Treewright.describe(Path.of("model.tw"), Map.of()));
        Parser parser = new Parser(grammar, Map.of("threads", 2));
        grammar.close();
        dev.save(Path.of("in.txt"), Map.of("to", "tokens"));
        assert parser.parseFile(Path.of("in.txt"), Path.of("out.mrg"), true) == 0;
        Treebank parsed = Treebank.of(parser.parseBatch(Files.readAllLines(Path.of("in.txt"))), 1);
        assert parsed.write(Map.of()).equals(parser.parseDocument(Files.readString(Path.of("in.txt")), true));
        Score score = Score.ofFiles(examples.resolve("village-dev.mrg"), Path.of("out.mrg"), Map.of());
        assert score.get("f1") > 95 && score.json().equals(Score.of(dev, parsed, Map.of()).json());
        assert Score.ofDocuments(dev.write(Map.of()), parsed.write(Map.of()), Map.of()).json().equals(score.json());
        assert Treebank.read("(S (N a)\n(S (N b))", Map.of("skip-invalid", true)).skipped() == 1;
        assert Treebank.join(train, dev).size() == 300 && parser.parseBatch(List.of()).isEmpty();
    }

    static void text(Grammar english) {
        Parser parser = new Parser(english);
        Tree tree = parser.parse("We ate " + WIDE + " (twice).");
        assert tree.words().equals(List.of("We", "ate", WIDE, "(", "twice", ")", ".")) && tree.offset(3) == 12;
        assert tree.toString().contains(WIDE + ")") && tree.draw(Map.of("svg", true)).contains(">" + WIDE + "<");
        assert Treebank.read("(" + WIDE + " (X a))", Map.of()).get(0).nodes().get(1).label.equals(WIDE);
        List<Tree.Row> rows = List.of(new Tree.Row("NP-SBJ", -1, null), new Tree.Row("N", 0, WIDE));
        assert Tree.build(rows, Map.of()).toString().equals("(ROOT (NP (N " + WIDE + ")))");
        assert Tree.buildExact(rows).toString().equals("(NP-SBJ (N " + WIDE + "))");
        assert Treewright.splitSentences(WIDE + " left. It rained.").equals(List.of(WIDE + " left.", "It rained."));
        assert parser.parse("").nodes().isEmpty() && parser.parse("a\0b").words().contains("\0");
        thrown(IllegalArgumentException.class, () -> parser.parse(WIDE.substring(1)));
    }

    static void analyses(Grammar english) {
        Parser parser = new Parser(english, Map.of("kbest", 3, "posteriors", true, "max-words", 5));
        Sentence sentence = new Sentence(List.of("I", "saw", "men", "with", "hats")).allowTag(1, "VBD", 1).forbid(2, 5, null);
        List<Analysis> both = parser.analyseBatch(List.of(sentence, parser.read("a b c d e f")));
        Tree best = both.get(0).trees().get(0);
        assert best.nodes().stream().noneMatch(node -> node.start == 2 && node.end == 5);
        assert both.get(0).trees().size() == 3 && best.logProbability().equals(parser.logProbability(best));
        assert both.get(0).spans().get(0).label().equals("S") && both.get(1).error().kind == Kind.LIMIT;
        assert parser.analyse(sentence).trees().get(0).score() == best.score() && best.outcome() == Tree.Outcome.PARSED;
        assert failure(() -> sentence.require(2, 5, "NP")) == Kind.USAGE && failure(() -> sentence.allowTag(-1, "X", 1)) == Kind.USAGE;
        both.get(0).close();
        thrown(IllegalStateException.class, best::toString);
    }

    static void misuse(Grammar english) {
        assert failure(() -> new Parser(english, Map.of("efort", "fast"))) == Kind.USAGE;
        assert failure(() -> new Parser(null)) == Kind.USAGE && failure(() -> Grammar.fromBytes(new byte[0])) == Kind.MODEL;
        assert thrown(TreewrightException.class, () -> Tree.read("\n(S")).line == 2;
        thrown(IndexOutOfBoundsException.class, () -> Treebank.join().get(0));
        Parser parser = new Parser(english);
        parser.close();
        parser.close();
        thrown(IllegalStateException.class, () -> parser.parse("a"));
        Parser[] own = new Parser[1];
        own[0] = new Parser(english, watching(Map.of(), done -> own[0].parse("a") != null));
        thrown(IllegalStateException.class, () -> own[0].parseBatch(List.of("a")));
        own[0] = new Parser(english, watching(Map.of(), done -> {
            own[0].close();
            return true;
        }));
        assert own[0].parseBatch(List.of("a", "b")).size() == 2;
    }

    static void threads(Grammar english) throws Exception {
        Parser shared = new Parser(english);
        List<String> lines = IntStream.range(0, 50).mapToObj(n -> "I saw " + n + " men with hats" + " on a hill".repeat(n % 5)).toList();
        String expected = shared.parseBatch(lines).toString();
        var pool = java.util.concurrent.Executors.newFixedThreadPool(8);
        var answers = IntStream.range(0, 8).mapToObj(n -> pool.submit(() -> {
            Parser parser = n % 2 == 0 ? shared : new Parser(english);
            return lines.stream().map(parser::parse).toList().toString();
        })).toList();
        pool.shutdown();
        for (var answer : answers) assert answer.get().equals(expected);
    }

    static void writtenGrammars() {
        Rules rules = new Rules().add(0.25, "S", "S", "S").add(0.75, "S", "'é'");
        Grammar grammar = Grammar.fromRules(rules, Map.of());
        Parser parser = new Parser(grammar, Map.of("count", true, "probability", true));
        Analysis analysis = parser.analyse(parser.read("é é é"));
        assert analysis.count().equals("2");
        assert Math.abs(analysis.logProbability().getAsDouble() - Math.log(2 * 27.0 / 1024)) < 1e-9;
        assert parser.parse("b").outcome() == Tree.Outcome.REJECTED && parser.parse("b").reason().contains("`b`");
        Corpus corpus = Corpus.read(String.join("\n", grammar.sample(Map.of("number", 50))), Map.of());
        Grammar learned = Grammar.induce(corpus, Map.of("search-work", 0.1)).reestimate(corpus, Map.of()).andOr();
        assert corpus.size() == 50 && learned.judge(grammar, corpus, Map.of()).contains("\"f1\":100.0");
        Grammar extracted = Grammar.extract(Treebank.read("(S (N owls) (V hunt))", Map.of()), Map.of());
        assert extracted.sample(Map.of("number", 1)).equals(List.of("owls hunt"));
    }

    static void bounds() {
        Treebank gold = Treebank.read("(S (X (a a) (b b)) (c c)) (S (a a) (X (b b) (c c))) (S (X (a a) (b b)) (a a))", Map.of());
        try (Bound bound = Bound.of(gold, Map.of())) {
            assert bound.get("max_hits") == 2 && bound.get("f1_proven") == 1 && bound.strings().equals("a b\t2\t1\n");
            assert Score.of(gold, bound.treebank(), Map.of("unlabelled", true)).get("f1") == bound.get("best_f1");
            assert bound.json().contains("\"gold_spans\":3") && bound.toString().contains("BestW");
        }
        assert Bound.plot(gold, Map.of()).startsWith("<svg") && Bound.of(gold, watching(Map.of(), done -> false)).get("f1_proven") == 0;
    }

    static void dependencies(Path examples) {
        Treebank gold = Treebank.load(examples.resolve("village-dev.conllu"));
        Map<String, ?> small = Map.of("hidden", 32), quick = Map.of("hidden", 16, "epochs", 1);
        DependencyParser parser = DependencyParser.fromBytes(DependencyParser.train(gold, small).toBytes());
        assert Score.of(gold, parser.parseTreebank(gold, Map.of()), Map.of()).get("las") > 95;
        assert parser.parseDocument(gold.write(Map.of()), true, Map.of()).equals(parser.parseTreebank(gold, Map.of()).write(Map.of()));
        try (Dependencies parsed = parser.parse("The bakér waited .", Map.of("input", "tokens", "posteriors", true))) {
            assert parsed.words().get(1).equals(new Dependencies.Word("bakér", "_", "NOUN", "NN", "_", 3, "nsubj", "_", "_"));
            assert parsed.probability(0, 2).getAsDouble() > 0.5 && parsed.toString().endsWith("\n\n");
        }
        assert DependencyParser.adapt(gold, gold, quick).treebank().dependencies(0).toString().equals(gold.dependencies(0).toString());
        assert DependencyParser.project(gold, gold, null, quick).parser().describe().contains("dependency-parser");
    }

    static void conversion(Grammar english) {
        Treebank trees = Treebank.read("(S (NP (PRP It)) (VP (VBZ rains)) (. .))", Map.of());
        Treebank arcs = Treebank.read(trees.write(Map.of("to", "conllu")), Map.of()), back = english.convert(arcs, Map.of());
        assert back.write(Map.of()).equals(trees.write(Map.of())) && back.confidence(0) == 1;
        assert trees.learnHeads(arcs).contains("S left VP") || trees.learnHeads(arcs).contains("S right VP");
        assert Score.of(trees, back, Map.of()).against(Score.of(trees, trees, Map.of())).get("p") == 1;
    }

    static void chunking(Path examples) {
        Treebank trees = Treebank.load(examples.resolve("village-dev.mrg"));
        Treebank gold = Treebank.read(trees.write(Map.of("to", "chunks")), Map.of());
        Chunker chunker = Chunker.fromBytes(Chunker.train(gold, Map.of()).toBytes());
        Treebank tagged = chunker.tagTreebank(gold, Map.of());
        assert Score.ofGuesses(tagged, Map.of()).get("f1") > 99;
        assert chunker.tagDocument(gold.write(Map.of()), true, Map.of()).equals(tagged.write(Map.of()));
        try (Chunks found = chunker.tag("The bakér waited .", Map.of("input", "tokens"))) {
            assert found.chunks().equals(List.of(new Chunks.Chunk("NP", 0, 2), new Chunks.Chunk("VP", 2, 3)));
            assert found.rows().get(1).equals(List.of("bakér", "NN", "I-NP"));
        }
        Treebank combined = Treebank.combine(List.of(tagged, tagged), List.of(tagged, tagged), Map.of("voting", "best"));
        assert combined.chunks(0, Map.of()).toString().equals(tagged.chunks(0, Map.of()).toString());
        assert failure(() -> Chunker.compare(gold, null, watching(Map.of(), done -> false))) == Kind.CANCELLED;
        assert Chunker.compare(gold, null, Map.of("members", "baseline")).figures().get("baseline/f1") > 50;
        assert Chunker.train(gold, Map.of("method", "tree")).rules().contains("then I-NP");

        Corpus words = Corpus.read("b a\nd a\nb o\nd o\n", Map.of());
        Phonotactics model = Phonotactics.fromBytes(Phonotactics.train(words, Map.of()).toBytes());
        assert model.judge("b a", Map.of()).accepted() && !model.judge("a b", Map.of()).accepted();
        assert words.learnClasses(Map.of("classes", 2)).equals("b\tC0\na\tC1\nd\tC0\no\tC1\n");
        assert Grammar.extract(trees, Map.of()).specialise(trees, Map.of()).describe().contains("covered");
    }

    public static void main(String[] arguments) throws Exception {
        thrown(AssertionError.class, () -> { assert false; });
        trainingAndScoring(Path.of(arguments[0]));
        writtenGrammars();
        bounds();
        chunking(Path.of(arguments[0]));
        dependencies(Path.of(arguments[0]));
        try (Grammar english = Grammar.builtin("english")) {
            text(english);
            conversion(english);
            analyses(english);
            misuse(english);
            threads(english);
        }
        System.out.println("ok");
    }
}
