// One struct travels from std140 through shared, private and local memory to std430. A bool is any word but zero.
#version 450
layout(local_size_x = 1) in;
struct Item { bool flag; uint list[2]; bvec2 pair; uvec3 v; };
layout(std140, binding = 0) uniform In { Item items[2]; } src;
layout(std430, binding = 1) buffer Out {
    Item first;   // => 0 4 8 _ 1 1 _ _ 16 17 18 _
    Item second;  // => 1 24 29 _ 0 1 _ _ 36 37 38 _
    bool same;    // => 1
    bool differs; // => 1
} dst;
shared Item inShared[2];
Item inPrivate;

Item changed(Item item) {
    item.list[1]++;
    item.pair.x = !item.pair.x;
    return item;
}

void main() {
    inShared = src.items;
    barrier();
    inPrivate = inShared[1];
    dst.first = inShared[0];
    dst.second = changed(inPrivate);
    dst.same = src.items[1].flag == src.items[0].pair.x;
    Item again = src.items[1];
    dst.differs = inPrivate != changed(inPrivate) && inPrivate == again;
}
