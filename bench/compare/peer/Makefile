# Needs: apt-get install g++ libopenscenegraph-dev libegl-dev libgl1-mesa-dri
OUT ?= build
PACKAGES = openscenegraph-osg openscenegraph-osgDB openscenegraph-osgUtil openscenegraph-osgViewer egl gl
OBJECTS = $(patsubst %.cpp,$(OUT)/%.o,$(wildcard *.cpp))

$(OUT)/osgpeer: $(OBJECTS)
	$(CXX) -o $@ $^ $(shell pkg-config --libs $(PACKAGES))

$(OUT)/%.o: %.cpp $(wildcard *.h)
	@mkdir -p $(OUT)
	$(CXX) -std=c++17 -O2 -Wall -c -o $@ $<
