//! Dependencies to phrases, and what makes a better phrase-structure parser of them and of plain text: training
//! on mixed treebanks, self-training and reranking (Niu, Wang and Wu 2009).

mod guide;
mod learn_heads;
mod mixed;
mod phrases;
mod reranker;
mod shapes;
mod train;
