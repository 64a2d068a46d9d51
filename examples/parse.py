"""Parses each line of standard input with the built-in English model, and lists its noun phrases."""

import sys

import treewright

parser = treewright.Parser()
for line in sys.stdin:
    tree = parser.parse(line)
    print(tree)
    for node in tree:
        if node.label == "NP":
            print("  NP:", *tree.words[node.start : node.end])
