using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Orrery {
    /// <summary>Text that is borrowed from the core. Only ToString allocates.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct OrrcText {
#pragma warning disable 649 // The core writes it.
        readonly byte* start;
#pragma warning restore 649

        /// <summary>In UTF-8.</summary>
        public ReadOnlySpan<byte> Bytes => new ReadOnlySpan<byte>(start, Size);

        public bool Is(string text) {
            int size = Size;
            if (size == 0 || size != Encoding.UTF8.GetByteCount(text)) return size == text.Length && size == 0;
            byte* encoded = stackalloc byte[size];
            fixed (char* letters = text) Encoding.UTF8.GetBytes(letters, text.Length, encoded, size);
            for (int i = 0; i < size; i++)
                if (encoded[i] != start[i]) return false;
            return true;
        }

        public override string ToString() => start == null ? "" : Encoding.UTF8.GetString(start, Size);

        int Size {
            get {
                int size = 0;
                while (start != null && start[size] != 0) size++;
                return size;
            }
        }

        /// <summary>The core takes no null, and would stop reading at a NUL.</summary>
        internal static string Checked(string text) {
            if (text == null || text.IndexOf('\0') >= 0) throw new ArgumentException("A text is null or holds a NUL.");
            return text;
        }
    }

    /// <summary>The core's look-ups, for code that is not unsafe.</summary>
    public static unsafe class OrrcLookUps {
        /// <summary>0 if the event has no such field.</summary>
        public static double Number(this OrrcEvent happened, string key) =>
            Orrc.orrc_event_number(&happened, OrrcText.Checked(key));

        public static OrrcText Text(this OrrcEvent happened, string key) =>
            Orrc.orrc_event_text(&happened, OrrcText.Checked(key));

        /// <summary>A number or bool of the room's config, such as "world.width".</summary>
        public static double Tunable(this OrrcView view, string key, double fallback = 0) =>
            Orrc.orrc_view_tunable(&view, OrrcText.Checked(key), fallback);

        /// <summary>Empty until the file has come.</summary>
        public static ReadOnlySpan<byte> Bytes(this OrrcFile file) =>
            new ReadOnlySpan<byte>(file.Data, file.Data == null ? 0 : (int)file.Size);
    }
}
