# A user's project, which sees only the installed copy.
cmake_minimum_required(VERSION 3.18)
project(user LANGUAGES CXX)
find_package(pydfs 0.1 REQUIRED)
add_executable(user user.cpp)
target_link_libraries(user PRIVATE pydfs::pydfs)
target_compile_definitions(user PRIVATE MODELS="${pydfs_MODELS}")
