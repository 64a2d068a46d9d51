# cmake -S examples/cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.14)
project(parse LANGUAGES C CXX)

find_package(treewright 0.1 REQUIRED)

add_executable(parse-cpp ../parse.cpp)
target_compile_features(parse-cpp PRIVATE cxx_std_17)
target_link_libraries(parse-cpp PRIVATE treewright::treewright)

add_executable(parse-static ../parse.c)
target_link_libraries(parse-static PRIVATE treewright::static)
