// Parses each line of standard input with the built-in English model, and lists its noun phrases.
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import treewright.Grammar;
import treewright.Parser;
import treewright.Tree;

public class Parse {
    public static void main(String[] arguments) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        PrintStream out = new PrintStream(System.out, true, UTF_8);
        try (Grammar grammar = Grammar.builtin("english"); Parser parser = new Parser(grammar)) {
            for (String line; (line = in.readLine()) != null; ) {
                try (Tree tree = parser.parse(line)) {
                    out.println(tree);
                    for (Tree.Node node : tree.nodes())
                        if (node.label.equals("NP"))
                            out.println("  NP: " + String.join(" ", tree.words().subList(node.start, node.end)));
                }
            }
        }
    }
}
