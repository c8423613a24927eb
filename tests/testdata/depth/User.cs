using System;
using Depth;
using Depth.Runtime;

Console.OutputEncoding = System.Text.Encoding.UTF8;
try
{
    Api.Count(200_000);
}
catch (FlangException failure)
{
    Console.WriteLine($"{Api.Wide(199_999)} {Api.Links(Api.Build(199_999))} {failure.Message}");
}
