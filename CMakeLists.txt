cmake_minimum_required(VERSION 3.22)
project(felzen VERSION 0.1.0 LANGUAGES CXX)
