// Parses each line of standard input with the built-in English model, and lists its noun phrases.
#include <iostream>

#include <treewright.hpp>

int main() try {
    treewright::Parser parser(treewright::Grammar::builtin());
    for (std::string line; std::getline(std::cin, line);) {
        treewright::Tree tree = parser.parse(line);
        std::cout << tree.brackets() << '\n';
        for (treewright::Node node : tree) {
            if (node.label() != "NP") continue;
            std::cout << "  NP:";
            for (std::string_view word : node.words()) std::cout << ' ' << word;
            std::cout << '\n';
        }
    }
} catch (const treewright::Error &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
