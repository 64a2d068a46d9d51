"""Parses a corpus on Spark: the model is broadcast once, and each partition gets a parser.

spark-submit examples/spark.py SENTENCES OUTPUT_FOLDER [MODEL]

Every executor needs the treewright package. The folder's parts, in order, hold one tree for each line.
"""

import sys
from collections.abc import Iterator
from itertools import islice

import treewright
from pyspark import SparkContext

source, target, *model = sys.argv[1:]
with SparkContext(appName="treewright") as spark:
    grammar = spark.broadcast(treewright.Grammar.load(model[0]) if model else treewright.Grammar.builtin())

    def parse_partition(lines: Iterator[str]) -> Iterator[str]:
        parser = treewright.Parser(grammar.value)
        while batch := list(islice(lines, 1000)):
            yield from parser.parse_document("\n".join(batch) + "\n", strict=False).split("\n")[:-1]

    spark.textFile(source, minPartitions=4).mapPartitions(parse_partition).saveAsTextFile(target)
