// Does each job of interfaces.py through the C++ wrapper, and answers with its seconds.
#include <chrono>
#include <fstream>
#include <iostream>

#include <treewright.hpp>

using namespace treewright;

static void run(const std::string &verb, const std::string &input, const std::string &model, const Options &options) {
    const std::string out = "/dev/null";
    auto bank = [&] { return Treebank::load(input, options); };
    auto each = [&](auto answer) {
        std::ifstream file(input);
        for (std::string line; std::getline(file, line);) answer(line);
    };
    if (verb == "read") bank();
    if (verb == "walk")
        for (const Tree &tree : bank())
            for (Node node : tree) node.label();
    if (verb == "convert") bank().save(out, options);
    if (verb == "draw") bank().draw(options);
    if (verb == "score") Score::of_files(input, input, options);
    if (verb == "bound") Bound::of(bank(), options);
    if (verb == "train") Grammar::train(bank(), options);
    if (verb == "extract") Grammar::extract(bank(), options);
    if (verb == "deps-train") DependencyParser::train(bank(), options);
    if (verb == "chunk-train") Chunker::train(bank(), options);
    if (verb == "induce") Grammar::induce(Corpus::load(input), options);
    if (verb == "classes") Corpus::load(input).learn_classes(options);
    if (verb == "phonotactics-train") Phonotactics::train(Corpus::load(input), options);
    if (verb == "sample") Grammar::load(model).sample(options);
    if (verb == "phrases") Grammar::load(model).convert(bank(), options);
    if (verb == "parse") Parser(Grammar::load(model), options).parse_file(input, out);
    if (verb == "deps-parse") DependencyParser::load(model).parse_file(input, out, options);
    if (verb == "chunk-tag") Chunker::load(model).tag_file(input, out, options);
    if (verb == "parse-each")
        each([parser = Parser(Grammar::load(model), options)](auto &line) mutable { parser.parse(line).brackets(); });
    if (verb == "deps-each")
        each([&, parser = DependencyParser::load(model)](auto &line) { parser.parse(line, options).conllu(); });
    if (verb == "chunk-each") each([&, chunker = Chunker::load(model)](auto &line) { chunker.tag(line, options).text(); });
}

int main() {
    for (std::string verb, input, model, name, value; std::cin >> verb >> input >> model >> name >> value;) {
        auto start = std::chrono::steady_clock::now();
        run(verb, input, model, {{name, value}});
        std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << std::endl;
    }
}
