// Prints the seconds that a file's lines take one by one, and as a batch: the shortest of five runs each.
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import treewright.Grammar;
import treewright.Parser;
import treewright.Tree;

public class Speed {
    static double seconds(Runnable work) {
        long best = Long.MAX_VALUE;
        for (int run = 0; run < 5; run++) {
            long start = System.nanoTime();
            work.run();
            best = Math.min(best, System.nanoTime() - start);
        }
        return best / 1e9;
    }

    static void use(Tree tree) {
        tree.toString();
        tree.close();
    }

    public static void main(String[] arguments) throws Exception {
        List<String> lines = Files.readAllLines(Path.of(arguments[0]));
        Parser parser = new Parser(Grammar.builtin("english"));
        System.out.println(seconds(() -> lines.forEach(line -> use(parser.parse(line)))) + " "
            + seconds(() -> parser.parseBatch(lines).forEach(Speed::use)));
    }
}
