import depth

try:
    depth.count(200_000)
except depth.Failure as failure:
    print(int(depth.wide(199_999)), int(depth.links(depth.build(199_999))), failure.message)
