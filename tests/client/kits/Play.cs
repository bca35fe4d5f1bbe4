// Plays through the C# kit for csharp.test.mjs, which does what each line of output asks.
using System;
using System.Diagnostics;
using System.Threading;
using Orrery;

static class Play {
    static OrreryClient client;
    static OrreryPicture picture = new OrreryPicture();
    static OrrcView view;
    static OrrcDrawData drawn;

    static void Check(bool holds, string what) {
        if (!holds) throw new Exception($"it is not true that {what}; {client.State}: {client.ErrorMessage}");
    }

    static void Throws<T>(Action action) where T : Exception {
        try { action(); } catch (T) { return; }
        Check(false, $"it throws {typeof(T)}");
    }

    static void Until(string what, Func<bool> holds) {
        for (var clock = Stopwatch.StartNew(); ; Thread.Sleep(2)) {
            client.Update(out view);
            drawn = picture.Draw(client, new OrrcWindow { Width = 800, Height = 450, Calm = true });
            if (holds()) return;
            Check(clock.Elapsed.TotalSeconds < 60, what);
        }
    }

    static void IsRefused(int port, string room, string code) {
        using (client = new OrreryClient("127.0.0.1", port, new OrrcOptions { Room = room, Existing = true }))
            Until("it is refused", () => client.State == OrreryState.Refused);
        Check(client.ErrorCode == code && client.ErrorMessage != "", $"{client.ErrorCode} is {code}");
    }

    // Every frame steers, reads, compares texts and draws, and some send, receive and hold events.
    static void MeasureFrames() {
        int frames = 0, sounds = 0, bullets = 0, shapes = 0;
        long before = 0, firstTick = view.NewestTick, bytes = 0;
        for (int pass = 0; pass < 2; pass++) { // The first is for the compiler.
            frames = sounds = bullets = shapes = 0;
            before = GC.GetAllocatedBytesForCurrentThread();
            for (; frames < 200 || sounds < 3 || bullets == 0; frames++, Thread.Sleep(2)) {
                client.Steer(Math.Cos(frames / 9.0), 0, frames, Orrc.Fire);
                if (!client.Update(out view) || frames > 10000) break;
                foreach (OrrcEntity one in view.Entities) bullets += one.Kind == Orrc.Bullet && one.Ship == client.Status.Ship ? 1 : 0;
                foreach (OrrcEvent one in view.Events) sounds += one.Name.Is("sound") && one.Text("sound").Is("tick") && one.Number("volume") == 0.5 ? 1 : 0;
                shapes += picture.Draw(client, new OrrcWindow { Width = 800, Height = 450 }).World.Shapes.Length;
            }
            bytes = GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Check(sounds >= 3 && bullets > 0 && shapes > 0 && view.NewestTick > firstTick, "there was a game");
        Check(bytes == 0, $"{frames} frames allocate nothing, and not {bytes} bytes");
        view.Ship.Value.Name.ToString();
        Check(GC.GetAllocatedBytesForCurrentThread() > before, "the measure sees one string");
    }

    static void Main(string[] args) {
        int port = int.Parse(args[0]);
        IsRefused(port, "nowhere", "no_room");
        Throws<ArgumentException>(() => new OrreryClient("127.0.0.1", port, new OrrcOptions { Name = new string('a', 99) }));

        client = new OrreryClient("127.0.0.1", port, new OrrcOptions { Name = "Zoë 星" });
        Until("it is predicted", () => view.Predicted && view.Ship != null && view.Players.Length == 1);
        long ship = view.Own;
        Check(view.Ship.Value.Alive && view.Players[0].Name.Is("Zoë 星") && !view.Players[0].Name.Is("Zoë 月"), "it is ours");
        Check(view.Tunable("world.width") == view.WorldWidth, "tunables are read");
        client.Steer(1, 0, 0);
        Until("the server moves it", () => client.Status.Confirmed.Vx > 10);

        Throws<ArgumentException>(() => client.Say(null));
        Check(!client.Say(new string('a', 241)) && client.Say("héllo"), "only a short line is said");
        Until("it is heard", () => view.Lines.Length > 0 && view.Lines[0].Text.ToString() == "héllo");

        Until("the files come", () => view.Files.Length == 2 && view.FilesPending == 0);
        Check(view.Files[view.Sprites[0].File].Bytes()[1] == 'P', "one is a PNG");
        foreach (OrrcAsset asset in drawn.Assets) picture.Ready(asset.Hash.ToString());
        Until("the sprite is drawn", () => drawn.World.Quads.Length == 1 && drawn.World.Quads[0].Width == 6);
        MeasureFrames();

        Console.WriteLine("cut");
        Until("it tries again", () => client.State == OrreryState.Reconnecting && client.ErrorCode == "lost");
        Console.WriteLine("mend");
        Until("it is back", () => client.State == OrreryState.Open && view.Predicted);
        Check(view.Own == ship && client.Status.Welcomes == 2 && client.ErrorCode == "", "it has the same ship");

        client.Leave();
        client.Dispose();
        Throws<ObjectDisposedException>(() => client.Update(out view));
        Console.WriteLine("left");
        Console.ReadLine();
        IsRefused(port, "", "lost");
    }
}
