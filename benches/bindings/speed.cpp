// Prints the seconds that a file's lines take one by one, and as a batch: the shortest of five runs each.
#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>

#include <treewright.hpp>

template <class Work> double seconds(Work work) {
    double best = 1e9;
    for (int run = 0; run < 5; run++) {
        auto start = std::chrono::steady_clock::now();
        work();
        best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return best;
}

int main(int, char **argv) {
    std::ifstream file(argv[1]);
    std::vector<std::string> lines;
    for (std::string line; std::getline(file, line);) lines.push_back(line);
    treewright::Parser parser(treewright::Grammar::builtin());
    std::cout << seconds([&] { for (auto &line : lines) parser.parse(line).brackets(); }) << ' '
              << seconds([&] { for (auto &tree : parser.parse_batch(lines)) tree.brackets(); }) << '\n';
}
