// Exercises the C++ wrapper.
#include <cassert>
#include <fstream>
#include <iostream>
#include <type_traits>

#include <treewright.hpp>

using namespace treewright;

template <class... Handles>
constexpr bool move_only = (... && (std::is_move_constructible_v<Handles> && !std::is_copy_constructible_v<Handles>));
static_assert(move_only<Options, Tree, Treebank, Grammar, Sentence, Parser, Analysis, Score, Chunker>);

template <class Exception, class Work> Exception thrown(Work work) {
    try {
        work();
    } catch (const Exception &exception) {
        return exception;
    }
    std::abort();
}

const std::string first = "(ROOT (S (NP (N owls)) (VP (V hunt) (NP (N mice)))))";
const std::string second = "(ROOT (S (NP (N mice) (N hunt)) (VP (V ends))))";

Grammar trained(const Treebank &treebank) {
    Options options{{"epochs", "60"}, {"hidden", "16"}};
    options.on_progress([](double) { return false; });
    assert(thrown<Error>([&] { Grammar::train(treebank, options); }).code == TW_ERROR_CANCELLED);
    options.on_progress([](double) -> bool { throw 42; });
    assert(thrown<int>([&] { Grammar::train(treebank, options); }) == 42);
    options.set("product-methods", "split-merge,spectral,clustering,anchor").set("epochs", "200");
    Grammar::train(treebank, options.on_progress(nullptr), &treebank).save("model.tw");
    Grammar grammar = Grammar::from_bytes(Grammar::load("model.tw").to_bytes());
    assert(grammar.describe() == describe("model.tw"));
    return grammar;
}

void trees(Parser &parser) {
    Tree tree = parser.parse("owls hunt mice");
    std::string labels;
    for (Node node : tree) labels += node.label();
    for (Node child : tree.at(1).children()) labels += child.parent()->label();
    assert(labels == "ROOTSNPNVPVNPNSS" && !tree.root().parent() && tree.at(3).is_tag());
    assert(tree.words()[2] == "mice" && tree.offset(2) == 10u && tree.outcome() == TW_PARSED);
    assert(std::abs(*tree.log_probability() - *parser.log_probability(Tree::read(first))) < 1e-9);
    assert(tree.draw({{"svg", "true"}}).find("<svg") == 0);
    thrown<std::out_of_range>([&] { tree.at(8); });
    Tree moved = std::move(tree);
    assert(thrown<Error>([&] { tree.brackets(); }).code == TW_ERROR_USAGE);
    std::vector<Tree::Row> rows{{"S"}, {"NP-SBJ", 0}, {"N", 1, "owls"}};
    assert(Tree::build(rows).brackets() == "(ROOT (S (NP (N owls))))");
    assert(Tree::build_exact(rows).brackets() == "(S (NP-SBJ (N owls)))");
    Tree blank = parser.parse("");
    assert(blank.begin() == blank.end() && blank.words().empty());
}

void analyses(Parser &parser) {
    std::vector<Sentence> sentences;
    sentences.push_back(Sentence({"owls", "hunt", "mice"}));
    sentences.push_back(parser.read("one word too many"));
    Tree runner_up = std::move(parser.analyse(sentences[0]).trees.at(1));
    sentences[0].allow_tag(2, "V");
    sentences[0].require(0, 2, "NP");
    sentences[0].forbid(1, 2);
    auto all = parser.analyse_batch(sentences);
    assert(all[0].trees[0].brackets() == runner_up.brackets() && runner_up.score() < 0);
    assert(all[0].spans.at(0).label == "S" && all[1].error->code == TW_ERROR_LIMIT);
}

static void written_grammars(const Treebank &treebank) {
    Grammar grammar = Grammar::from_rules(Rules().add("S", {"'a'", "S"}).add("S", {}));
    Parser parser(grammar, Options{{"count", "true"}, {"probability", "true"}});
    Analysis analysis = parser.analyse(parser.read("a"));
    assert(analysis.count == "1" && *analysis.log_probability == std::log(0.25));
    assert(analysis.trees[0].brackets() == "(S a (S))" && !analysis.trees[0].at(2).is_tag());
    assert(parser.parse("b").reason().find("`b`") != std::string::npos);
    Corpus corpus = Corpus::read(grammar.sample({{"number", "30"}}));
    Grammar learned = Grammar::induce(corpus, {{"refine", "none"}}).reestimate(corpus).and_or();
    assert(learned.judge(&grammar, nullptr).find("\"precision\":100.0") != std::string::npos && corpus.size() > 5);
    assert(Parser(Grammar::extract(treebank)).parse("owls hunt mice").brackets() == first);
}

static void dependencies() {
    Treebank gold = Treebank::read("1 owls _ N _ _ 2 nsubj _ _\n2 hunt _ V _ _ 0 root _ _");
    auto parser = DependencyParser::from_bytes(DependencyParser::train(gold, {{"hidden", "16"}, {"epochs", "200"}}).to_bytes());
    Dependencies parsed = parser.parse("owls hunt", {{"input", "tokens"}, {"posteriors", "true"}});
    assert(parsed.head(0) == 2 && parsed.at(1, Dependencies::DEPREL) == "root" && parsed.probability(0, 2) > 0.5);
    assert(parsed.conllu() == parser.parse_document(gold.write()) && Score::of(gold, parser.parse_treebank(gold))["las"] == 100);
    Options quick{{"hidden", "16"}, {"epochs", "1"}};
    assert(DependencyParser::adapt(gold, gold, quick).second.dependencies(0).size() == 2);
    assert(DependencyParser::project(gold, gold, quick, &gold).second.write() == gold.write());
}

static void chunking(const Treebank &trees) {
    Treebank gold = Treebank::read("owls N B-NP\nhunt V B-VP\nsmall A B-NP\nmice N I-NP\n");
    Chunker chunker = Chunker::from_bytes(Chunker::train(gold).to_bytes());
    Chunks sentence = chunker.tag("owls hunt small mice", {{"input", "tokens"}});
    assert(sentence.size() == 4 && sentence.at(2, 1) == "A" && sentence.chunks().at(2).label == "NP" && sentence.chunks()[2].end == 4);
    Treebank tagged = chunker.tag_treebank(gold);
    assert(Score::of_guesses(tagged)["f1"] == 100 && chunker.tag_document(gold.write()) == tagged.chunks(0).text());
    assert(Treebank::combine({tagged, tagged}, {tagged, tagged}, {{"voting", "tag-pair"}}).write() == tagged.write());
    assert(Chunker::compare(gold, &gold, {{"members", "crf"}}).first["crf/f1"] == 100);
    assert(Chunker::train(gold, {{"method", "mdl"}}).rules().find("[NP base] -> ") != std::string::npos);

    Corpus words = Corpus::read("b a\nd a\nb o\nd o\n");
    Phonotactics model = Phonotactics::from_bytes(Phonotactics::train(words).to_bytes());
    assert(model.judge("b a").accepted && !model.judge("a b").accepted && words.learn_classes({{"classes", "2"}}).size() == 20);
    assert(Grammar::extract(trees).specialise(trees).to_bytes().find("%fallback") != std::string::npos);
}

int main() {
    Treebank treebank = Treebank::read(first);
    treebank.add(Tree::read(second));
    treebank.append(Treebank());
    treebank.save("gold.mrg");
    std::string written;
    for (Tree tree : Treebank::load("gold.mrg")) written += tree.brackets() + "\n";
    assert(written == treebank.write() && treebank.draw().find("ROOT ─ S") == 0);

    int reports = 0;
    Parser parser(trained(treebank), Options{{"kbest", "2"}, {"max-words", "3"}, {"posteriors", "true"}}
                                         .on_progress([&reports](double) { return ++reports; }));
    trees(parser);
    analyses(parser);
    written_grammars(treebank);
    dependencies();
    chunking(treebank);
    Bound bound = Bound::of(treebank);
    assert(bound["best_f1"] == Score::of(treebank, bound.treebank(), {{"unlabelled", "true"}})["f1"]);
    assert(bound.strings() == "V N\t1\t0\nN N\t1\t0\n" && Bound::plot(treebank).find("<svg") == 0);
    assert(parser.parse_batch({"owls hunt mice", "mice hunt ends"})[1].brackets() == second && reports > 0);
    assert(thrown<Error>([&] { parser.parse_batch({"a", "caf\xe9"}); }).line == 2);

    Parser plain(Grammar::load("model.tw"));
    std::ofstream("in.txt") << treebank.write({{"to", "tokens"}});
    plain.parse_file("in.txt", "out.mrg");
    assert(Score::of_files("gold.mrg", "out.mrg")["f1"] == 100 && Score::of(treebank, treebank)["sentences"] == 2);
    Treebank arcs = Treebank::read(treebank.write({{"to", "conllu"}})), back = Grammar::load("model.tw").convert(arcs);
    assert(back.at(1).brackets() == second && back.confidence(1) == 1 && !treebank.learn_heads(arcs).empty());
    assert(Score::of(treebank, back).against(Score::of(treebank, treebank))["difference"] == 0);
    assert(Score::of_documents(first, first)["f1"] == 100);
    assert(Treebank::read("(S (N a)\n" + first, {{"skip-invalid", "true"}}).skipped() == 1);
    std::size_t refused = 0;
    assert(plain.parse_document("\xff", &refused) == "(())\n" && refused == 1);

    assert(thrown<Error>([] { Treebank::load("missing.mrg"); }).file == "missing.mrg");
    assert(thrown<Error>([] { Options{{"efort", "fast"}}; }).code == TW_ERROR_USAGE);
    assert(split_sentences("It rains. It pours.").at(1) == "It pours." && Options::help().find("`kbest`") != std::string::npos);
    std::cout << "ok\n";
}
