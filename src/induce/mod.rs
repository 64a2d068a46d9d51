//! Learns a PCFG from plain sentences: iterative biclustering (Tu and Honavar 2008), and then a search for
//! a grammar with a higher posterior. Also learns word classes.

mod bicluster;
mod classes;
mod draft;
mod export;
mod generalise;
mod groups;
mod moves;
mod reduced;
mod refine;
mod runs;
mod table;
mod trees;
