// treewright for C++17: a header-only wrapper of treewright.h.  MIT OR Apache-2.0
//
// Handles are move-only and free themselves. Failures throw treewright::Error. treewright.h says what
// each call does and which handles threads may share.
#ifndef TREEWRIGHT_HPP
#define TREEWRIGHT_HPP

#include <cmath>
#include <cstddef>
#include <exception>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "treewright.h"

namespace treewright {

/// A failure, with the message `FILE:LINE: cause`.
class Error : public std::runtime_error {
public:
    explicit Error(const tw_error *error)
        : std::runtime_error(tw_error_message(error)), code(tw_error_code(error)),
          file(tw_error_file(error) ? tw_error_file(error) : ""), line(tw_error_line(error)) {}
    Error(tw_status status, const std::string &message) : std::runtime_error(message), code(status) {}

    tw_status code;
    std::string file;      ///< Empty if no file is at fault.
    std::size_t line = 0;  ///< Counted from 1; 0 if no line is at fault.
};

namespace detail {

struct Free {
    void operator()(tw_bound *handle) const { tw_bound_free(handle); }
    void operator()(tw_buffer *handle) const { tw_buffer_free(handle); }
    void operator()(tw_chunker *handle) const { tw_chunker_free(handle); }
    void operator()(tw_chunks *handle) const { tw_chunks_free(handle); }
    void operator()(tw_corpus *handle) const { tw_corpus_free(handle); }
    void operator()(tw_dependencies *handle) const { tw_dependencies_free(handle); }
    void operator()(tw_dependency_parser *handle) const { tw_dependency_parser_free(handle); }
    void operator()(tw_error *handle) const { tw_error_free(handle); }
    void operator()(tw_grammar *handle) const { tw_grammar_free(handle); }
    void operator()(tw_options *handle) const { tw_options_free(handle); }
    void operator()(tw_parser *handle) const { tw_parser_free(handle); }
    void operator()(tw_phonotactics *handle) const { tw_phonotactics_free(handle); }
    void operator()(tw_analysis *handle) const { tw_analysis_free(handle); }
    void operator()(tw_rules *handle) const { tw_rules_free(handle); }
    void operator()(tw_score *handle) const { tw_score_free(handle); }
    void operator()(tw_sentence *handle) const { tw_sentence_free(handle); }
    void operator()(tw_tree *handle) const { tw_tree_free(handle); }
    void operator()(tw_treebank *handle) const { tw_treebank_free(handle); }
};

template <class T> using Owned = std::unique_ptr<T, Free>;

/// An exception must not unwind through the library, so one from a progress callback waits here.
inline thread_local std::exception_ptr thrown_by_callback;

inline void rethrow_from_callback() {
    if (thrown_by_callback) std::rethrow_exception(std::exchange(thrown_by_callback, nullptr));
}

template <class Function, class... Arguments> void call(Function function, Arguments... arguments) {
    tw_error *error = nullptr;
    if (function(arguments..., &error) == TW_OK) return;
    Owned<tw_error> owned(error);
    rethrow_from_callback();
    throw Error(error);
}

/// Calls a function whose last result is a `T`.
template <class T, class Function, class... Arguments> T get(Function function, Arguments... arguments) {
    T value{};
    call(function, arguments..., &value);
    return value;
}

/// Some calls succeed with their best so far even when their callback has thrown.
template <class T> T unless_thrown(T result) {
    rethrow_from_callback();
    return result;
}

/// Calls a function whose last result is the handle that a `Wrapper` owns.
template <class Wrapper, class... Arguments> Wrapper make(Arguments... arguments) {
    return unless_thrown(Wrapper(get<typename Wrapper::Native *>(arguments...)));
}

inline std::string take(tw_buffer *buffer) {
    Owned<tw_buffer> owned(buffer);
    return unless_thrown(std::string(tw_buffer_data(buffer), tw_buffer_size(buffer)));
}

/// Calls a function whose last result is a buffer.
template <class... Arguments> std::string text(Arguments... arguments) { return take(get<tw_buffer *>(arguments...)); }

/// Calls a function whose last results are a buffer and the number of sentences refused.
template <class... Arguments> std::string document(std::size_t *refused, Arguments... arguments) {
    tw_buffer *output = nullptr;
    call(arguments..., &output, refused);
    return take(output);
}

/// A string for C, which would silently end at a NUL inside it.
inline const char *name(const std::string &text) {
    if (text.find('\0') != std::string::npos) throw Error(TW_ERROR_USAGE, "a name or path holds a NUL");
    return text.c_str();
}

template <class T> T *alive(T *handle) {
    if (!handle) throw Error(TW_ERROR_USAGE, "the handle has been moved from");
    return handle;
}

inline std::optional<double> number(double value) {
    return std::isnan(value) ? std::nullopt : std::optional<double>(value);
}

inline std::optional<std::size_t> position(std::size_t value) {
    return value == TW_NONE ? std::nullopt : std::optional<std::size_t>(value);
}

/// The handle of an argument that may be null.
template <class Wrapper> auto or_null(const Wrapper *wrapper) { return wrapper ? wrapper->get() : nullptr; }

/// One cell of a sentence's table.
template <class Function, class T>
std::string_view cell(Function function, T *sentence, std::size_t word, std::size_t column) {
    std::size_t length;
    const char *start = function(sentence, word, column, &length);
    if (!start) throw std::out_of_range("no column " + std::to_string(column) + " of word " + std::to_string(word));
    return {start, length};
}

/// Owns one handle of the C API.
template <class T> class Handle {
public:
    using Native = T;
    explicit Handle(T *handle) : handle_(handle) {}
    /// The C handle, which this object still owns.
    T *get() const { return alive(handle_.get()); }

private:
    Owned<T> handle_;
};

}  // namespace detail

inline std::string_view version() { return tw_version(); }

/// Named options, as in `Options{{"effort", "fast"}, {"threads", "4"}}`.
class Options : public detail::Handle<tw_options> {
public:
    /// Hears what share of a long call is done, and returns false to cancel it. It may throw.
    using Progress = std::function<bool(double)>;

    Options() : Handle(tw_options_new()) {}
    Options(std::initializer_list<std::pair<std::string, std::string>> values) : Options() {
        for (const auto &[name, value] : values) set(name, value);
    }

    Options &set(const std::string &name, const std::string &value) {
        detail::call(tw_options_set, get(), detail::name(name), detail::name(value));
        return *this;
    }

    Options &on_progress(Progress progress) {
        auto kept = std::make_shared<Progress>(std::move(progress));
        detail::call(tw_options_set_progress, get(), *kept ? relay : nullptr, static_cast<void *>(kept.get()));
        progress_ = std::move(kept);
        return *this;
    }

    /// The name, values, default and meaning of every option.
    static std::string help() { return detail::text(tw_options_help); }

private:
    static int relay(double done, void *progress) {
        try {
            return !(*static_cast<Progress *>(progress))(done);
        } catch (...) {
            detail::thrown_by_callback = std::current_exception();
            return 1;
        }
    }

    std::shared_ptr<Progress> progress_;
    friend class Parser;
};

namespace detail {

/// What every model does: it loads, saves and describes itself, by these functions of the C API.
template <class Self, class T, auto Load, auto LoadMemory, auto Save, auto SaveMemory, auto Describe>
class Model : public Handle<T> {
public:
    using Handle<T>::Handle;

    static Self load(const std::string &path, const Options &options = {}) {
        return make<Self>(Load, name(path), options.get());
    }
    static Self from_bytes(std::string_view bytes, const Options &options = {}) {
        return make<Self>(LoadMemory, bytes.data(), bytes.size(), options.get());
    }
    void save(const std::string &path) const { call(Save, this->get(), name(path)); }
    std::string to_bytes() const { return text(SaveMemory, this->get()); }
    std::string describe() const { return text(Describe, this->get()); }
};

}  // namespace detail

#define TREEWRIGHT_MODEL(Self, T) \
    detail::Model<Self, T, T##_load, T##_load_memory, T##_save, T##_save_memory, T##_describe>

class Nodes;

/// A phrase or tag. It is valid as long as its tree is.
class Node {
public:
    Node(const tw_tree *tree, std::size_t index) : tree_(tree), index_(index) {}

    std::size_t index() const { return index_; }
    std::string_view label() const { return tw_tree_label(tree_, index_); }
    std::size_t start() const { return tw_tree_start(tree_, index_); }
    std::size_t end() const { return tw_tree_end(tree_, index_); }
    bool is_tag() const { return tw_tree_first_child(tree_, index_) == TW_NONE && start() < end(); }
    inline Nodes children() const;

    std::optional<Node> parent() const {
        const std::size_t parent = tw_tree_parent(tree_, index_);
        return parent == TW_NONE ? std::nullopt : std::optional<Node>(Node(tree_, parent));
    }

    /// The words that it covers.
    std::vector<std::string_view> words() const {
        std::vector<std::string_view> words;
        for (std::size_t position = start(), length; position < end(); position++) {
            const char *word = tw_tree_word(tree_, position, &length);
            words.emplace_back(word, length);
        }
        return words;
    }

private:
    const tw_tree *tree_;
    std::size_t index_;
};

/// A run of nodes: all those of a tree, or the children of one.
class Nodes {
public:
    struct iterator {
        using iterator_category = std::input_iterator_tag;
        using value_type = Node;
        using difference_type = std::ptrdiff_t;
        using pointer = void;
        using reference = Node;

        Node operator*() const { return {tree, index}; }
        iterator &operator++() {
            index = siblings ? tw_tree_next_sibling(tree, index) : index + 1;
            if (index >= tw_tree_node_count(tree)) index = TW_NONE;
            return *this;
        }
        iterator operator++(int) { return std::exchange(*this, ++iterator(*this)); }
        bool operator==(const iterator &other) const { return index == other.index; }
        bool operator!=(const iterator &other) const { return index != other.index; }

        const tw_tree *tree = nullptr;
        std::size_t index = TW_NONE;
        bool siblings = false;
    };

    explicit Nodes(iterator first) : first_(first) {}
    iterator begin() const { return first_; }
    iterator end() const { return {}; }

private:
    iterator first_;
};

inline Nodes Node::children() const { return Nodes({tree_, tw_tree_first_child(tree_, index_), true}); }

/// A tree. Iterating over it gives its nodes in preorder.
class Tree {
public:
    using Native = tw_tree;
    explicit Tree(tw_tree *tree) : tree_(tree, detail::Free()) {}
    /// A tree that keeps the analysis it belongs to alive.
    explicit Tree(std::shared_ptr<const tw_tree> tree) : tree_(std::move(tree)) {}
    Tree(Tree &&) = default;
    Tree &operator=(Tree &&) = default;

    static Tree read(std::string_view brackets, const Options &options = {}) {
        return detail::make<Tree>(tw_tree_read, brackets.data(), brackets.size(), options.get());
    }

    /// What `build` needs of each node. Only a tag has a word.
    struct Row {
        std::string label;
        std::size_t parent = TW_NONE;
        std::optional<std::string> word = {};
    };
    /// A cleaned tree of these nodes, which come in preorder.
    static Tree build(const std::vector<Row> &rows, const Options &options = {}) {
        return of_rows(tw_tree_build, rows, options.get());
    }
    /// The same without any cleaning.
    static Tree build_exact(const std::vector<Row> &rows) { return of_rows(tw_tree_build_exact, rows); }

    const tw_tree *get() const { return detail::alive(tree_.get()); }
    std::string brackets() const { return tw_tree_brackets(get()); }
    std::string draw(const Options &options = {}) const { return detail::text(tw_tree_draw, get(), options.get()); }
    tw_outcome outcome() const { return tw_tree_outcome(get()); }
    /// Why a written grammar has no tree for the sentence; empty if it has one.
    std::string reason() const { return tw_tree_reason(get()) ? tw_tree_reason(get()) : ""; }
    double score() const { return tw_tree_score(get()); }
    std::optional<double> log_probability() const { return detail::number(tw_tree_log_probability(get())); }

    /// The number of nodes.
    std::size_t size() const { return tw_tree_node_count(get()); }
    Nodes::iterator begin() const { return {get(), size() ? 0 : TW_NONE, false}; }
    Nodes::iterator end() const { return {}; }
    Node root() const { return at(0); }
    Node at(std::size_t index) const {
        if (index >= size()) throw std::out_of_range("the tree has no node " + std::to_string(index));
        return {get(), index};
    }

    std::vector<std::string_view> words() const { return size() ? root().words() : std::vector<std::string_view>(); }

    /// The byte at which a word began in the text that was parsed, if it came from one.
    std::optional<std::size_t> offset(std::size_t position) const {
        if (position >= tw_tree_word_count(get())) throw std::out_of_range("no word " + std::to_string(position));
        return detail::position(tw_tree_word_offset(get(), position));
    }

private:
    template <class Function, class... Rest>
    static Tree of_rows(Function function, const std::vector<Row> &rows, Rest... rest) {
        std::vector<const char *> labels, words;
        std::vector<std::size_t> parents;
        for (const Row &row : rows) {
            labels.push_back(detail::name(row.label));
            parents.push_back(row.parent);
            words.push_back(row.word ? detail::name(*row.word) : nullptr);
        }
        return detail::make<Tree>(function, labels.data(), parents.data(), words.data(), rows.size(), rest...);
    }

    std::shared_ptr<const tw_tree> tree_;
};

/// One sentence with its tags, heads and relations. Words count from 0; a head is 0 for the root, 1 for the first word.
class Dependencies : public detail::Handle<tw_dependencies> {
public:
    using Handle::Handle;
    enum Column { ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC };

    std::size_t size() const { return tw_dependencies_word_count(get()); }
    std::string conllu() const { return tw_dependencies_conllu(get()); }

    std::string_view at(std::size_t word, Column column) const {
        return detail::cell(tw_dependencies_column, get(), word, column);
    }
    std::optional<std::size_t> head(std::size_t word) const {
        return detail::position(tw_dependencies_head(get(), word));
    }
    /// Under the option "posteriors".
    std::optional<double> probability(std::size_t word, std::size_t head) const {
        return detail::number(tw_dependencies_probability(get(), word, head));
    }
};

/// One sentence as a table that ends in a column of chunk tags, and the chunks that those mark.
class Chunks : public detail::Handle<tw_chunks> {
public:
    using Handle::Handle;
    /// Its label is valid while the sentence is.
    struct Chunk {
        std::string_view label;
        std::size_t start, end;
    };

    std::size_t size() const { return tw_chunks_word_count(get()); }
    std::size_t columns() const { return tw_chunks_column_count(get()); }
    std::string text() const { return tw_chunks_text(get()); }

    std::string_view at(std::size_t word, std::size_t column) const {
        return detail::cell(tw_chunks_column, get(), word, column);
    }
    /// From left to right, each before any inside it.
    std::vector<Chunk> chunks() const {
        std::vector<Chunk> all(tw_chunks_span_count(get()));
        for (std::size_t i = 0; i < all.size(); i++)
            all[i].label = tw_chunks_span(get(), i, &all[i].start, &all[i].end);
        return all;
    }
};

/// Cleaned trees, dependencies or chunks, each with its weight in training.
class Treebank : public detail::Handle<tw_treebank> {
public:
    using Handle::Handle;
    Treebank() : Handle(tw_treebank_new()) {}

    static Treebank load(const std::string &path, const Options &options = {}) {
        return detail::make<Treebank>(tw_treebank_load, detail::name(path), options.get());
    }
    static Treebank read(std::string_view text, const Options &options = {}) {
        return detail::make<Treebank>(tw_treebank_load_memory, text.data(), text.size(), options.get());
    }

    void save(const std::string &path, const Options &options = {}) const {
        detail::call(tw_treebank_save, get(), detail::name(path), options.get());
    }
    std::string write(const Options &options = {}) const {
        return detail::text(tw_treebank_save_memory, get(), options.get());
    }
    std::string draw(const Options &options = {}) const { return detail::text(tw_treebank_draw, get(), options.get()); }
    std::string describe() const { return detail::text(tw_treebank_describe, get()); }

    void add(const Tree &tree, double weight = 1) { detail::call(tw_treebank_add, get(), tree.get(), weight); }
    void append(const Treebank &other) { detail::call(tw_treebank_append, get(), other.get()); }
    std::size_t size() const { return tw_treebank_size(get()); }
    std::size_t skipped() const { return tw_treebank_skipped(get()); }
    Tree at(std::size_t index) const { return detail::make<Tree>(tw_treebank_get_tree, get(), index); }
    double confidence(std::size_t index) const { return detail::get<double>(tw_treebank_confidence, get(), index); }
    std::string learn_heads(const Treebank &dependencies) const {
        return detail::text(tw_treebank_learn_heads, get(), dependencies.get());
    }
    Dependencies dependencies(std::size_t index) const {
        return detail::make<Dependencies>(tw_treebank_get_dependencies, get(), index);
    }
    Chunks chunks(std::size_t index, const Options &options = {}) const {
        return detail::make<Chunks>(tw_treebank_get_chunks, get(), index, options.get());
    }

    using Several = std::vector<std::reference_wrapper<const Treebank>>;
    /// Combines systems' chunks. `held_out` is empty, or has each system's guesses after gold tags.
    static Treebank combine(const Several &systems, const Several &held_out = {}, const Options &options = {}) {
        std::vector<const tw_treebank *> outputs, trials;
        for (const Treebank &system : systems) outputs.push_back(system.get());
        for (const Treebank &trial : held_out) trials.push_back(trial.get());
        return detail::make<Treebank>(tw_treebank_combine, outputs.data(), outputs.size(), trials.data(), trials.size(),
                                      options.get());
    }

    struct iterator {
        Tree operator*() const { return treebank->at(index); }
        iterator &operator++() { return ++index, *this; }
        bool operator!=(const iterator &other) const { return index != other.index; }

        const Treebank *treebank;
        std::size_t index;
    };
    iterator begin() const { return {this, 0}; }
    iterator end() const { return {this, size()}; }
};

/// Plain sentences to learn from or to test on.
class Corpus : public detail::Handle<tw_corpus> {
public:
    using Handle::Handle;

    static Corpus load(const std::string &path, const Options &options = {}) {
        return detail::make<Corpus>(tw_corpus_load, detail::name(path), options.get());
    }
    static Corpus read(std::string_view text, const Options &options = {}) {
        return detail::make<Corpus>(tw_corpus_load_memory, text.data(), text.size(), options.get());
    }
    std::size_t size() const { return tw_corpus_size(get()); }
    std::size_t skipped() const { return tw_corpus_skipped(get()); }
    /// The text of the file that the option "word-classes" reads.
    std::string learn_classes(const Options &options = {}) const {
        return detail::text(tw_corpus_learn_classes, get(), options.get());
    }
};

/// Rules on their way to Grammar::from_rules. A terminal stands between single quotes.
class Rules : public detail::Handle<tw_rules> {
public:
    Rules() : Handle(tw_rules_new()) {}

    Rules &add(const std::string &left, const std::vector<std::string> &right, double probability = NAN) {
        std::vector<const char *> symbols;
        for (const auto &symbol : right) symbols.push_back(detail::name(symbol));
        detail::call(tw_rules_add, get(), detail::name(left), symbols.data(), symbols.size(), probability);
        return *this;
    }
};

/// A trained model or a written grammar, which threads may share.
class Grammar : public TREEWRIGHT_MODEL(Grammar, tw_grammar) {
public:
    using Model::Model;

    static Grammar builtin(const std::string &name = "english") {
        return detail::make<Grammar>(tw_grammar_builtin, detail::name(name));
    }
    static Grammar train(const Treebank &treebank, const Options &options = {}, const Treebank *dev = nullptr) {
        return detail::make<Grammar>(tw_grammar_train_with_dev, treebank.get(), detail::or_null(dev), options.get());
    }
    static Grammar from_rules(const Rules &rules, const Options &options = {}) {
        return detail::make<Grammar>(tw_grammar_from_rules, rules.get(), options.get());
    }
    static Grammar extract(const Treebank &treebank, const Options &options = {}) {
        return detail::make<Grammar>(tw_grammar_extract, treebank.get(), options.get());
    }
    static Grammar induce(const Corpus &corpus, const Options &options = {}) {
        return detail::make<Grammar>(tw_grammar_induce, corpus.get(), options.get());
    }

    Treebank convert(const Treebank &dependencies, const Options &options = {}) const {
        return detail::make<Treebank>(tw_grammar_convert, get(), dependencies.get(), options.get());
    }
    Grammar reestimate(const Corpus &corpus, const Options &options = {}) const {
        return detail::make<Grammar>(tw_grammar_reestimate, get(), corpus.get(), options.get());
    }
    Grammar specialise(const Treebank &treebank, const Options &options = {}) const {
        return detail::make<Grammar>(tw_grammar_specialise, get(), treebank.get(), options.get());
    }
    Grammar and_or() const { return detail::make<Grammar>(tw_grammar_and_or, get()); }
    std::string sample(const Options &options = {}) const {
        return detail::text(tw_grammar_sample, get(), options.get());
    }
    /// Figures as JSON. Either pointer may be null.
    std::string judge(const Grammar *target, const Corpus *held_out, const Options &options = {}) const {
        return detail::text(tw_grammar_judge, get(), detail::or_null(target), detail::or_null(held_out), options.get());
    }
};

/// Words to parse, with any tags and span constraints that you know. An empty label means any.
class Sentence : public detail::Handle<tw_sentence> {
public:
    using Handle::Handle;
    Sentence() : Handle(tw_sentence_new()) {}
    explicit Sentence(const std::vector<std::string> &words) : Sentence() {
        for (const auto &word : words) add_word(word);
    }

    std::size_t size() const { return tw_sentence_word_count(get()); }
    void add_word(std::string_view word) { detail::call(tw_sentence_add_word, get(), word.data(), word.size()); }
    void allow_tag(std::size_t position, const std::string &tag, double weight = 1) {
        detail::call(tw_sentence_allow_tag, get(), position, detail::name(tag), weight);
    }
    void require(std::size_t start, std::size_t end, const std::string &label = "") {
        detail::call(tw_sentence_require, get(), start, end, label.empty() ? nullptr : detail::name(label));
    }
    void forbid(std::size_t start, std::size_t end, const std::string &label = "") {
        detail::call(tw_sentence_forbid, get(), start, end, label.empty() ? nullptr : detail::name(label));
    }
};

/// The posterior probability of a phrase.
struct Span {
    std::size_t start, end;
    std::string label;
    double probability;
};

/// The full answer for one sentence.
struct Analysis {
    explicit Analysis(const std::shared_ptr<tw_analysis> &result) {
        if (const tw_error *refusal = tw_analysis_error(result.get())) error.emplace(refusal);
        while (const tw_tree *tree = tw_analysis_tree(result.get(), trees.size()))
            trees.emplace_back(std::shared_ptr<const tw_tree>(result, tree));
        if (const char *digits = tw_analysis_count(result.get())) count = digits;
        log_probability = detail::number(tw_analysis_log_probability(result.get()));
        Span span{};
        while (auto label = tw_analysis_span(result.get(), spans.size(), &span.start, &span.end, &span.probability)) {
            span.label = label;
            spans.push_back(span);
        }
    }
    Analysis(Analysis &&) = default;
    Analysis &operator=(Analysis &&) = default;

    std::vector<Tree> trees;     ///< Best first; as many as the option "kbest" asks for.
    std::vector<Span> spans;     ///< Under the option "posteriors".
    std::optional<Error> error;  ///< Why a sentence of a batch was refused.
    std::string count;           ///< Under the option "count": the number of trees in decimal, or "inf".
    std::optional<double> log_probability;  ///< Of the sentence, under the option "probability".
};

/// One thread's parser. It keeps its grammar alive.
class Parser : public detail::Handle<tw_parser> {
public:
    explicit Parser(const Grammar &grammar, const Options &options = {})
        : Handle(detail::get<tw_parser *>(tw_parser_new, grammar.get(), options.get())), progress_(options.progress_) {}

    Tree parse(std::string_view sentence) {
        return detail::make<Tree>(tw_parser_parse, get(), sentence.data(), sentence.size());
    }

    std::vector<Tree> parse_batch(const std::vector<std::string> &sentences) {
        std::vector<const char *> texts;
        std::vector<std::size_t> lengths;
        for (const auto &sentence : sentences) {
            texts.push_back(sentence.data());
            lengths.push_back(sentence.size());
        }
        std::vector<tw_tree *> trees(sentences.size());
        detail::call(tw_parser_parse_batch, get(), texts.data(), lengths.data(), trees.size(), trees.data());
        return std::vector<Tree>(trees.begin(), trees.end());
    }

    Sentence read(std::string_view text) const {
        return detail::make<Sentence>(tw_parser_read, get(), text.data(), text.size());
    }

    Analysis analyse(const Sentence &sentence) {
        return Analysis({detail::get<tw_analysis *>(tw_parser_analyse, get(), sentence.get()), detail::Free()});
    }

    std::vector<Analysis> analyse_batch(const std::vector<Sentence> &sentences) {
        std::vector<const tw_sentence *> handles;
        for (const auto &sentence : sentences) handles.push_back(sentence.get());
        std::vector<tw_analysis *> results(sentences.size());
        detail::call(tw_parser_analyse_batch, get(), handles.data(), results.size(), results.data());
        std::vector<Analysis> analyses;
        for (tw_analysis *result : results) analyses.emplace_back(std::shared_ptr<tw_analysis>(result, detail::Free()));
        return analyses;
    }

    /// What `treewright parse` writes for this input. A refused sentence throws, unless `refused` is there to count it.
    std::string parse_document(std::string_view input, std::size_t *refused = nullptr) {
        return detail::document(refused, tw_parser_parse_memory, get(), input.data(), input.size());
    }

    /// The same, from one file to another in constant memory.
    void parse_file(const std::string &input, const std::string &output, std::size_t *refused = nullptr) {
        detail::call(tw_parser_parse_file, get(), detail::name(input), detail::name(output), refused);
    }

    std::optional<double> log_probability(const Tree &tree) {
        return detail::number(detail::get<double>(tw_parser_log_probability, get(), tree.get()));
    }

private:
    std::shared_ptr<Options::Progress> progress_;
};

/// A trained tagger and dependency parser, which threads may share.
class DependencyParser : public TREEWRIGHT_MODEL(DependencyParser, tw_dependency_parser) {
public:
    using Model::Model;

    static DependencyParser train(const Treebank &treebank, const Options &options = {}) {
        return detail::make<DependencyParser>(tw_dependency_parser_train, treebank.get(), options.get());
    }
    /// A parser for the style of `target`, and `source` rewritten in it.
    static std::pair<DependencyParser, Treebank> adapt(const Treebank &source, const Treebank &target,
                                                       const Options &options = {}) {
        return with_treebank(tw_dependency_parser_adapt, source.get(), target.get(), options.get());
    }
    /// A parser for the language of `translations`, and those with their projected trees.
    static std::pair<DependencyParser, Treebank> project(const Treebank &source, const Treebank &translations,
                                                         const Options &options = {}, const Treebank *trees = nullptr) {
        return with_treebank(tw_dependency_parser_project, source.get(), translations.get(), detail::or_null(trees),
                             options.get());
    }

    Dependencies parse(std::string_view sentence, const Options &options = {}) const {
        return detail::make<Dependencies>(tw_dependency_parser_parse, get(), sentence.data(), sentence.size(),
                                          options.get());
    }
    Treebank parse_treebank(const Treebank &treebank, const Options &options = {}) const {
        return detail::make<Treebank>(tw_dependency_parser_parse_treebank, get(), treebank.get(), options.get());
    }
    /// What `treewright deps parse` writes for this input. A refused sentence throws, unless `refused` counts it.
    std::string parse_document(std::string_view input, const Options &options = {},
                               std::size_t *refused = nullptr) const {
        return detail::document(refused, tw_dependency_parser_parse_memory, get(), input.data(), input.size(),
                                options.get());
    }
    /// The same, from one file to another in constant memory.
    void parse_file(const std::string &input, const std::string &output, const Options &options = {},
                    std::size_t *refused = nullptr) const {
        detail::call(tw_dependency_parser_parse_file, get(), detail::name(input), detail::name(output), options.get(),
                     refused);
    }

private:
    template <class... Arguments> static std::pair<DependencyParser, Treebank> with_treebank(Arguments... arguments) {
        tw_dependency_parser *model = nullptr;
        Treebank treebank(detail::get<tw_treebank *>(arguments..., &model));
        return detail::unless_thrown(std::pair(DependencyParser(model), std::move(treebank)));
    }
};

/// Named figures: how well test sentences match gold ones, or how systems compare.
class Score : public detail::Handle<tw_score> {
public:
    using Handle::Handle;

    static Score of_files(const std::string &gold, const std::string &test, const Options &options = {}) {
        return detail::make<Score>(tw_score_files, detail::name(gold), detail::name(test), options.get());
    }
    /// The same, from the text of two files.
    static Score of_documents(std::string_view gold, std::string_view test, const Options &options = {}) {
        return detail::make<Score>(tw_score_memory, gold.data(), gold.size(), test.data(), test.size(), options.get());
    }
    static Score of(const Treebank &gold, const Treebank &test, const Options &options = {}) {
        return detail::make<Score>(tw_score_treebanks, gold.get(), test.get(), options.get());
    }
    /// The last column of a column file against the one before it.
    static Score of_guesses(const Treebank &both, const Options &options = {}) {
        return detail::make<Score>(tw_score_guesses, both.get(), options.get());
    }

    /// The paired bootstrap, with the figures "difference", "low", "high" and "p".
    Score against(const Score &other) const { return detail::make<Score>(tw_score_against, get(), other.get()); }
    /// One figure, such as "f1" or "by_label/NP/recall".
    double operator[](const std::string &figure) const {
        return detail::get<double>(tw_score_get, get(), detail::name(figure));
    }
    std::string json() const { return tw_score_json(get()); }
    std::string report() const { return tw_score_report(get()); }
};

/// A trained chunker or other shallow parser, which threads may share.
class Chunker : public TREEWRIGHT_MODEL(Chunker, tw_chunker) {
public:
    using Model::Model;

    static Chunker train(const Treebank &treebank, const Options &options = {}) {
        return detail::make<Chunker>(tw_chunker_train, treebank.get(), options.get());
    }
    /// The figures of several learners, such as "crf/f1", and an SVG plot of them.
    static std::pair<Score, std::string> compare(const Treebank &train, const Treebank *test = nullptr,
                                                 const Options &options = {}) {
        tw_score *figures = nullptr;
        auto plot = detail::get<tw_buffer *>(tw_chunker_compare, train.get(), detail::or_null(test), options.get(),
                                             &figures);
        return {Score(figures), detail::take(plot)};
    }

    std::string rules() const { return detail::text(tw_chunker_rules, get()); }

    Chunks tag(std::string_view sentence, const Options &options = {}) const {
        return detail::make<Chunks>(tw_chunker_tag, get(), sentence.data(), sentence.size(), options.get());
    }
    Treebank tag_treebank(const Treebank &treebank, const Options &options = {}) const {
        return detail::make<Treebank>(tw_chunker_tag_treebank, get(), treebank.get(), options.get());
    }
    /// What `treewright chunk tag` writes for this input. A refused sentence throws, unless `refused` counts it.
    std::string tag_document(std::string_view input, const Options &options = {},
                             std::size_t *refused = nullptr) const {
        return detail::document(refused, tw_chunker_tag_memory, get(), input.data(), input.size(), options.get());
    }
    /// The same, from one file to another in constant memory.
    void tag_file(const std::string &input, const std::string &output, const Options &options = {},
                  std::size_t *refused = nullptr) const {
        detail::call(tw_chunker_tag_file, get(), detail::name(input), detail::name(output), options.get(), refused);
    }
};

/// What tells possible words from other sequences. Threads may share it.
class Phonotactics : public TREEWRIGHT_MODEL(Phonotactics, tw_phonotactics) {
public:
    using Model::Model;
    struct Verdict {
        bool accepted;
        double score;
    };

    static Phonotactics train(const Corpus &words, const Options &options = {}) {
        return detail::make<Phonotactics>(tw_phonotactics_train, words.get(), options.get());
    }

    Verdict judge(std::string_view word, const Options &options = {}) const {
        int accepted;
        const auto score =
            detail::get<double>(tw_phonotactics_judge, get(), word.data(), word.size(), options.get(), &accepted);
        return {accepted != 0, score};
    }
};

/// The best that a class of UNTS grammars can score on a treebank.
class Bound : public detail::Handle<tw_bound> {
public:
    using Handle::Handle;

    static Bound of(const Treebank &treebank, const Options &options = {}) {
        return detail::make<Bound>(tw_bound_compute, treebank.get(), options.get());
    }
    /// An SVG plot of the best F1 against the greatest sentence length.
    static std::string plot(const Treebank &treebank, const Options &options = {}) {
        return detail::text(tw_bound_plot, treebank.get(), options.get());
    }

    /// One figure, such as "best_f1" or "table/best_w/recall".
    double operator[](const std::string &figure) const {
        return detail::get<double>(tw_bound_get, get(), detail::name(figure));
    }
    std::string json() const { return tw_bound_json(get()); }
    std::string report() const { return tw_bound_report(get()); }
    std::string strings() const { return tw_bound_strings(get()); }
    Treebank treebank() const { return detail::make<Treebank>(tw_bound_treebank, get()); }
};

/// Checks a treebank, model or grammar file, and describes it as JSON.
inline std::string describe(const std::string &path, const Options &options = {}) {
    return detail::text(tw_file_describe, detail::name(path), options.get());
}

/// The sentences of running English text, as views into it.
inline std::vector<std::string_view> split_sentences(std::string_view text) {
    std::vector<std::size_t> starts(text.size()), ends(text.size());
    const auto count =
        detail::get<std::size_t>(tw_text_split, text.data(), text.size(), text.size(), starts.data(), ends.data());
    std::vector<std::string_view> sentences;
    for (std::size_t i = 0; i < count; i++) sentences.push_back(text.substr(starts[i], ends[i] - starts[i]));
    return sentences;
}

#undef TREEWRIGHT_MODEL

}  // namespace treewright

#endif
